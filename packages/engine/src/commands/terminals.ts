import type { Terminals } from "../api/terminals.ts";
import { Viewer } from "../runtime/terminal/viewer.ts";
import { type Installation, ownTask, requireTrust } from "./installation.ts";

export function createTerminals(installation: Installation): Terminals {
  const requireAccess: Terminals["requireAccess"] = async (user, id) => {
    await ownTask(installation, user, id);
    requireTrust(user, "builder", "open a shell");
  };
  return {
    requireAccess,
    async attach(user, id, onNews) {
      await requireAccess(user, id);
      return new Viewer(installation, id, onNews);
    },
  };
}
