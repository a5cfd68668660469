import type { Visits } from "../api/visits.ts";
import type { Live, User } from "../protocol/index.ts";
import { dial } from "../runtime/visits/dial.ts";
import type { Wish } from "../runtime/visits/link.ts";
import { type Installation, ownTask, requireTrust } from "./installation.ts";

export function createVisits(installation: Installation): Visits {
  async function visit(user: User, id: string, wish: Wish): ReturnType<typeof dial> {
    await ownTask(installation, user, id);
    if (wish.kind !== "look") requireTrust(user, "builder", "use a preview or a desktop");
    return dial(installation, id, wish);
  }
  async function ask(user: User, id: string, wish: Wish): Promise<Live> {
    const { live, stream } = await visit(user, id, wish);
    stream.destroy();
    return live;
  }
  return {
    live: (user, id, { isWatching }) => ask(user, id, { kind: "look", isWatching }),
    start: (user, id, what) => ask(user, id, { kind: "start", what }),
    connect: async (user, id, to) =>
      (await visit(user, id, "port" in to ? { kind: "port", ...to } : { kind: "screen", ...to })).stream,
  };
}
