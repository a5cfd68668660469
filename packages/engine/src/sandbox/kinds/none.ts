import { realpath } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { rgPath } from "@vscode/ripgrep";
import { assetPath } from "../../support/assets.ts";
import { endMarked } from "../runner/processes.ts";
import { spawnRunner } from "./child.ts";
import type { Kind, KindOptions } from "./kind.ts";
import { isLeftOver } from "./marks.ts";

/** A plain process with the worker's rights. Commands get a clean environment, and nothing holds them in. */
export function noneKind({ instance, env }: KindOptions): Kind {
  const hostEnv = { PATH: env.PATH ?? "/usr/local/bin:/usr/bin:/bin" };
  return {
    obstacle: async () => null,
    async prepare(spec) {
      const folder = await realpath(spec.folder);
      const [work, home, tmp] = [join(folder, "work"), join(folder, "home"), join(folder, "tmp")];
      return {
        paths: { work, home, tmp, pipes: tmpdir(), ripgrep: rgPath },
        env: hostEnv,
        launch: (mark) =>
          spawnRunner([process.execPath, assetPath("dist", "runner.cjs")], hostEnv, () =>
            endMarked((found) => found.startsWith(mark)),
          ),
      };
    },
    reap: () => endMarked((mark) => isLeftOver(instance, mark)),
  };
}
