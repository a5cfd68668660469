import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { endMarked } from "../runner/processes.ts";
import { bubblewrapLine, type Layout, USER_ID } from "./bubblewrap-line.ts";
import { createGroups, joinGroups, removeGroups, removeIfEmpty } from "./cgroups.ts";
import { spawnRunner } from "./child.ts";
import { missingOnHost } from "./desktop-needs.ts";
import { accountFiles, handOver, INSIDE, inPlace, sandboxMounts, writeEtcFiles } from "./folder.ts";
import type { Kind, KindOptions, Obstacle, RunnerProcess } from "./kind.ts";
import { isLeftOver } from "./marks.ts";
import { cachedProbe, isObstacle } from "./probe.ts";
import { ptyMounts } from "./pty.ts";
import { findToolchains } from "./toolchains.ts";

const run = promisify(execFile);

const ETC_FILES = { ...accountFiles(USER_ID, USER_ID), hosts: "127.0.0.1 localhost sandbox\n::1 ip6-localhost\n" };

const NAMESPACES_FIX =
  "It needs util-linux and unprivileged user namespaces. On Ubuntu 24.04, allow them with " +
  "`sudo apt install apparmor-profiles && sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict " +
  "/etc/apparmor.d/ && sudo systemctl reload apparmor`. Most containers forbid them, so run Proofloop on the host.";

async function probe(env: { PATH: string }): Promise<{ isRecent: boolean } | Obstacle> {
  if (process.platform !== "linux") return { cause: "bubblewrap runs only on Linux.", fix: "Use Docker." };
  const help = await run("bwrap", ["--help"], { env }).catch(() => null);
  if (!help) {
    return { cause: "bubblewrap is not installed.", fix: "Install it, for example with `apt install bubblewrap`." };
  }
  const isRecent = help.stdout.includes("--disable-userns");
  const [program = "", ...args] = bubblewrapLine({ isRecent, mounts: [], links: [], path: "/usr/bin:/bin" });
  try {
    await run(program, [...args, "prlimit", "true"], { env, cwd: "/", timeout: 30_000 });
    return { isRecent };
  } catch (error) {
    const { stderr, code } = error as { stderr?: string; code?: string };
    return {
      cause: `bubblewrap can't start a sandbox here: ${stderr?.trim() || `${program} ended with ${code}`}.`,
      fix: NAMESPACES_FIX,
    };
  }
}

export function bubblewrapKind({ instance, limits, env, shown = [] }: KindOptions): Kind {
  const launchEnv = { PATH: env.PATH ?? "/usr/bin:/bin" };
  const features = cachedProbe(() => probe(launchEnv));

  async function launch(layout: Layout, mark: string): Promise<RunnerProcess> {
    const groups = await createGroups(mark, limits);
    // Without a group, memory can be limited only process by process.
    const memory = groups.some(({ controller }) => controller === "memory") ? [] : [`--data=${limits.memoryBytes}`];
    const runner = ["prlimit", "--core=0", `--nproc=${limits.processes}`, ...memory, process.execPath, INSIDE.runner];
    return spawnRunner([...joinGroups(groups), ...bubblewrapLine(layout), ...runner], launchEnv, async () => {
      // That spares a search through every process of the machine.
      if (await removeIfEmpty(groups)) return;
      await endMarked((found) => found.startsWith(mark));
      await removeGroups((found) => found === mark);
    });
  }

  return {
    async obstacle() {
      const found = await features();
      return isObstacle(found) ? found : null;
    },
    desktopObstacle: async () => missingOnHost(),
    async prepare({ folder }) {
      const found = await features();
      if (isObstacle(found)) return found;
      const [etc] = await Promise.all([writeEtcFiles(folder, ETC_FILES), handOver(folder)]);
      const { places, links, path, variables } = findToolchains(env);
      const toolchains = inPlace([...places, ...shown]);
      const mounts = [...sandboxMounts(folder), ...ptyMounts(), ...etc, ...toolchains];
      return {
        ...INSIDE,
        env: { ...variables, USER: "sandbox", PATH: `${path}:${INSIDE.paths.home}/.local/bin` },
        launch: (mark) => launch({ ...found, mounts, links, path }, mark),
      };
    },
    reap: () => removeGroups((mark) => isLeftOver(instance, mark)),
  };
}
