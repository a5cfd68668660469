import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { NO_BYTES } from "../wire/frames.ts";
import type { Replies, Reply, Requests, RunnerSetup } from "../wire/messages.ts";
import { captureOutput, openLog } from "./output.ts";
import { openOutputPipe } from "./pipes.ts";
import { endMarked, MARK_VARIABLE, MARKING_LINE, requestMark } from "./processes.ts";

const BACKGROUND_MOMENT_MS = 1000;
const GRACE_MS = 500;

type Ending = Pick<Replies["run"], "end" | "exitCode">;
type StopReason = "timed_out" | "interrupted" | "disk_full";

export interface Commands {
  run(id: number, request: Requests["run"], onHead: (bytes: Buffer) => void): Promise<Reply<"run">>;
  cancel(id: number): void;
  /** Ends every process that any command started. */
  stopAll(reason: StopReason): Promise<void>;
}

async function exitOf(child: ReturnType<typeof spawn>): Promise<Ending> {
  const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
  return { end: "exited", exitCode: code ?? 128 + constants.signals[signal] };
}

/** Found on the runner's own PATH, because a repository may set any other for its commands. */
export function findBash(): string {
  const bash = (process.env.PATH ?? "")
    .split(":")
    .map((folder) => join(folder, "bash"))
    .find(existsSync);
  if (!bash) throw new Error("it has no bash. Install bash, or use an image that has it.");
  return bash;
}

export function createCommands({ paths, env, mark: prefix }: RunnerSetup): Commands {
  const bash = findBash();
  const running = new Map<string, (reason: StopReason) => void>();
  const markOf = (id: number): string => requestMark(prefix, id);

  async function run(id: number, request: Requests["run"], onHead: (bytes: Buffer) => void): Promise<Reply<"run">> {
    const mark = markOf(id);
    const logPath = request.background ? join(paths.tmp, `background-${mark.slice(-8)}.log`) : null;
    const log = logPath ? openLog(logPath) : null;
    const capture = captureOutput(onHead);
    const pipe = openOutputPipe(paths.pipes, (bytes) => {
      capture.add(bytes);
      log?.(bytes);
    });
    let timer: NodeJS.Timeout | undefined;
    try {
      const child = spawn(bash, ["-c", `${MARKING_LINE} ${request.line}`], {
        cwd: paths.work,
        env: { ...env, ...request.env, [MARK_VARIABLE]: mark },
        stdio: ["ignore", pipe.writer, pipe.writer],
        detached: true,
      });
      const stopped = new Promise<Ending>((resolve) => {
        const endAs = (end: Ending["end"]): void => resolve({ end, exitCode: null });
        running.set(mark, endAs);
        timer = request.background
          ? setTimeout(endAs, BACKGROUND_MOMENT_MS, "running")
          : setTimeout(endAs, request.timeoutMs, "timed_out");
      });
      const ending = await Promise.race([exitOf(child), stopped]);
      if (ending.end !== "exited" && ending.end !== "running") await endMarked((found) => found === mark, GRACE_MS);
      pipe.drain();
      const { cutBytes, tail } = capture.finish();
      return { value: { ...ending, cutBytes, logPath }, bytes: tail };
    } finally {
      clearTimeout(timer);
      running.delete(mark);
      closeSync(pipe.writer);
    }
  }

  function stopAll(reason: StopReason): Promise<void> {
    for (const stop of running.values()) stop(reason);
    // A command that starts meanwhile is spared.
    running.clear();
    return endMarked((mark) => mark.startsWith(prefix) && !running.has(mark));
  }

  /** When earlier commands hold every process that the sandbox may have, not even a `kill` could start. */
  async function makeRoom(error: NodeJS.ErrnoException): Promise<Reply<"run">> {
    if (error.code !== "EAGAIN") throw error;
    await stopAll("interrupted");
    return { value: { end: "interrupted", exitCode: null, cutBytes: 0, logPath: null }, bytes: NO_BYTES };
  }

  return {
    run: (id, request, onHead) => run(id, request, onHead).catch(makeRoom),
    cancel: (id) => running.get(markOf(id))?.("interrupted"),
    stopAll,
  };
}
