import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Sandboxes } from "@proofloop/engine";
import { messageOf, type SandboxKind } from "@proofloop/engine/protocol";
import type { Config } from "../config.ts";
import { openWorkspaces } from "../workspaces.ts";
import { tryExecutors } from "./executors.ts";
import { type Finding, findingsOf } from "./finding.ts";

/** Docker may have to pull its image first. */
const TRIAL_MS = 5 * 60_000;
/** Docker shows a container its own control groups, of either version. */
const READ_LIMITS = `cd /sys/fs/cgroup 2>/dev/null
echo "data=$(ulimit -d) nproc=$(ulimit -u)"
echo "memory=$(cat memory.max memory/memory.limit_in_bytes 2>/dev/null)"
echo "pids=$(cat pids.max pids/pids.max 2>/dev/null)"
echo "cpu=$(cat cpu.max cpu/cpu.cfs_quota_us 2>/dev/null)"`;

const { ok, warn, fail } = findingsOf("sandbox");
const UNCONFINED = warn(
  "None: agents' commands run with this user's rights, and no limit holds but the watch on disk use. Install Docker or bubblewrap, and set PROOFLOOP_SANDBOX=auto.",
);

/** Opens no sandbox. */
export async function checkSandbox(sandboxes: Sandboxes): Promise<Finding> {
  const { kind, obstacles } = await sandboxes.status();
  if (kind === null) return fail(obstacles.map(({ cause, fix }) => `${cause} ${fix}`).join(" "));
  return kind === "none" ? UNCONFINED : ok(kind);
}

function judgeLimits(kind: SandboxKind, output: string, { limits }: Config["sandbox"]): Finding {
  if (kind === "none") return UNCONFINED;
  const seen = (name: string): number => Number(new RegExp(`\\b${name}=(\\d+)`).exec(output)?.[1]);
  // bubblewrap limits each process's memory only where it gets no control groups.
  const hasGroups = Number.isNaN(seen("data"));
  const holds =
    kind === "docker"
      ? { memory: seen("memory") <= limits.memoryBytes, processes: seen("pids") > 0, CPU: seen("cpu") > 0 }
      : { memory: hasGroups, processes: seen("nproc") <= limits.processes, CPU: hasGroups };
  const named = (wanted: boolean): string =>
    Object.entries(holds)
      .flatMap(([name, held]) => (held === wanted ? name : []))
      .join(", ");
  const found = `${kind} ran a command. Limits in force: ${named(true) || "none"}. Disk use is watched.`;
  if (!named(false)) return ok(found);
  const fix =
    kind === "docker" ? "See the warnings of `docker info`." : "Each process's memory is capped. Docker sets all.";
  return warn(`${found} Not in force for a whole sandbox: ${named(false)}. ${fix}`);
}

async function checkDesktop(sandboxes: Sandboxes, kind: SandboxKind, signal: AbortSignal): Promise<Finding> {
  const obstacle = await sandboxes.desktopObstacle(kind, { image: null, signal });
  // Most tasks need none, so its lack is no warning.
  return findingsOf("desktop").ok(
    obstacle ? `None, so agents can't see pages or screens. ${obstacle}` : "Agents can use one.",
  );
}

/** Runs a command in a real sandbox. Its folder is in the data folder, which a Docker daemon must be able to see. */
export async function trySandbox(config: Config, hasConsent: boolean): Promise<Finding[]> {
  let folder: string | undefined;
  try {
    folder = await mkdtemp(join(existsSync(config.home) ? config.home : tmpdir(), "doctor-"));
    const { sandboxes } = await openWorkspaces(config, { folder, allowNone: async () => hasConsent });
    const signal = AbortSignal.timeout(TRIAL_MS);
    const sandbox = await sandboxes.open({ folder, image: null, hosts: [], env: {}, signal });
    const [{ exitCode, head }, executors] = await Promise.all([
      sandbox.run({ line: READ_LIMITS, timeoutMs: TRIAL_MS, signal }),
      tryExecutors(config, sandbox, signal),
    ]).finally(() => sandbox.close());
    if (exitCode !== 0) return [fail(`${sandbox.kind} could not run a command (${head.trim()}). It needs bash.`)];
    return [
      judgeLimits(sandbox.kind, head, config.sandbox),
      await checkDesktop(sandboxes, sandbox.kind, signal),
      ...executors,
    ];
  } catch (error) {
    return [fail(messageOf(error))];
  } finally {
    if (folder) await rm(folder, { recursive: true, force: true });
  }
}
