import { realpath } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { rgPath } from "@vscode/ripgrep";
import { assetPath } from "../../support/assets.ts";
import { commandMark, endMarked, MARK_VARIABLE } from "../runner/processes.ts";
import { spawnRunner } from "./child.ts";
import { CERTIFICATES_FILE } from "./folder.ts";
import type { Kind, KindOptions } from "./kind.ts";
import { isLeftOver } from "./marks.ts";
import { searchPath, toolchainVariables } from "./toolchains.ts";

/** A plain process with the worker's rights. Commands get a clean environment, and nothing holds them in. */
export function noneKind({ instance, env }: KindOptions): Kind {
  const hostEnv = { PATH: [...new Set([...searchPath(env), "/usr/bin", "/bin"])].join(":") };
  return {
    obstacle: async () => null,
    desktopObstacle: async () => "A desktop needs a sandbox. Install Docker or bubblewrap.",
    async prepare(spec) {
      const folder = await realpath(spec.folder);
      const [work, home, tmp] = [join(folder, "work"), join(folder, "home"), join(folder, "tmp")];
      return {
        paths: { work, home, tmp, pipes: tmpdir(), ripgrep: rgPath },
        certificates: join(folder, CERTIFICATES_FILE),
        env: { ...toolchainVariables(env), ...hostEnv },
        launch(mark) {
          // With a mark of its own, reaping finds a frozen runner too.
          const runnerEnv = { ...hostEnv, [MARK_VARIABLE]: commandMark(mark, 0) };
          const sweep = (): Promise<void> => endMarked((found) => found.startsWith(mark));
          return spawnRunner([process.execPath, assetPath("dist", "runner.cjs")], runnerEnv, sweep);
        },
      };
    },
    reap: () => endMarked((mark) => isLeftOver(instance, mark)),
  };
}
