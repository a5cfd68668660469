import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

// A daemon leaves its parent and its session, so every command carries a mark that its descendants inherit: 18 digits
// that name the instance, the sandbox and the command. It is kept in a variable and, because `env -i` and programs that
// rename themselves lose that, in the limit on file locks, which Linux passes on but has not enforced since 2.4.
export const MARK_VARIABLE = "PROOFLOOP_MARK";
export const MARKING_LINE = `ulimit -S -x "$${MARK_VARIABLE}" 2>/dev/null;`;
const MARK = new RegExp(`(?:${MARK_VARIABLE}=|Max file locks +)(\\d{18})\\b`);

const KERNEL_THREAD = 0x200000;
const POLL_MS = 10;
const MAX_KILL_MS = 5000;

interface Process {
  pid: number;
  parent: number;
  mark: string | undefined;
}

/** Number 0 is the runner's own. */
export function commandMark(sandboxMark: string, number: number): string {
  return sandboxMark + String(number).padStart(5, "0");
}

/** The mark of the command or shell that a request starts. */
export function requestMark(sandboxMark: string, id: number): string {
  return commandMark(sandboxMark, 1 + (id % 99_999));
}

export function procFile(pid: string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "latin1");
  } catch {
    // The process has ended, or is another user's.
    return "";
  }
}

function processesFromProc(): Process[] {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      const stat = procFile(pid, "stat");
      const [state, parent, , , , , flags] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
      if (!state || state === "Z" || Number(flags) & KERNEL_THREAD) return [];
      const mark = (MARK.exec(procFile(pid, "limits")) ?? MARK.exec(procFile(pid, "environ")))?.[1];
      return [{ pid: Number(pid), parent: Number(parent), mark }];
    });
}

function processesFromPs(): Process[] {
  const table = execFileSync("/bin/ps", ["-axEww", "-o", "pid=,ppid=,command="], { maxBuffer: 2 ** 28 });
  return table
    .toString()
    .trim()
    .split("\n")
    .map((row) => {
      const [pid, parent] = row.trim().split(/\s+/, 2);
      return { pid: Number(pid), parent: Number(parent), mark: MARK.exec(row)?.[1] };
    });
}

export function findMarked(matches: (mark: string) => boolean): number[] {
  const listed = process.platform === "linux" ? processesFromProc() : processesFromPs();
  const all = listed.filter(({ pid }) => pid !== process.pid);
  const found = new Set(all.filter(({ mark }) => mark !== undefined && matches(mark)).map(({ pid }) => pid));
  for (const pid of found) {
    for (const child of all) if (child.parent === pid) found.add(child.pid);
  }
  return [...found];
}

function signalAll(pids: number[], signal: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, signal);
    } catch {
      // It ended by itself.
    }
  }
}

/** Ends the processes whose mark matches, and their descendants. Within `graceMs` they may tidy up first. */
export async function endMarked(matches: (mark: string) => boolean, graceMs = 0): Promise<void> {
  const started = Date.now();
  let pids = findMarked(matches);
  if (graceMs > 0) signalAll(pids, "SIGTERM");
  while (pids.length > 0 && Date.now() - started < graceMs + MAX_KILL_MS) {
    if (Date.now() - started >= graceMs) signalAll(pids, "SIGKILL");
    await sleep(POLL_MS);
    pids = findMarked(matches);
  }
}
