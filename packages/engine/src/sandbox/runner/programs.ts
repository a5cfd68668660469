import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync } from "node:fs";
import type { Duplex } from "node:stream";
import { NO_BYTES } from "../wire/frames.ts";
import type { Reply, Requests, RunnerSetup } from "../wire/messages.ts";
import { findBash } from "./commands.ts";
import { openOutputPipe } from "./pipes.ts";
import { endMarked, MARK_VARIABLE, MARKING_LINE, requestMark } from "./processes.ts";

const GRACE_MS = 500;
const COMPLAINT_BYTES = 16 * 1024;

export interface Programs {
  /** Joins a new program's standard input and output to the stream, which ends when the program does. */
  start(id: number, request: Requests["program"], stream: Duplex): Promise<null>;
  stop(request: Requests["stop"]): Promise<Reply<"stop">>;
}

export function createPrograms({ paths, env, mark: prefix }: RunnerSetup): Programs {
  const stoppers = new Map<number, () => Promise<Reply<"stop">>>();

  async function start(id: number, request: Requests["program"], stream: Duplex): Promise<null> {
    const { tunnel, line } = request;
    const mark = requestMark(prefix, id);
    const endAll = (): Promise<void> => endMarked((found) => found === mark, GRACE_MS);
    let complaint = NO_BYTES;
    const errors = openOutputPipe(paths.pipes, (bytes) => {
      complaint = Buffer.concat([complaint, bytes]).subarray(-COMPLAINT_BYTES);
    });
    const child = spawn(findBash(), ["-c", `${MARKING_LINE} ${line}`], {
      cwd: paths.work,
      env: { ...env, ...request.env, [MARK_VARIABLE]: mark },
      stdio: ["pipe", "pipe", errors.writer],
      detached: true,
    });
    await once(child, "spawn").finally(() => closeSync(errors.writer));
    // A write to a program that has gone fails, and the end of its output tells of that.
    if (child.stdin) stream.pipe(child.stdin.on("error", () => {}));
    child.stdout?.on("error", () => {}).pipe(stream, { end: false });
    // Whatever it leaves behind would hold its output open.
    child.once("exit", endAll).once("close", () => stream.end());
    stoppers.set(tunnel, async () => {
      const { exitCode } = child;
      await endAll();
      errors.drain();
      child.stdout?.destroy();
      return { value: { exitCode }, bytes: complaint };
    });
    return null;
  }

  return {
    start,
    async stop({ tunnel }) {
      const stop = stoppers.get(tunnel);
      stoppers.delete(tunnel);
      return stop?.() ?? { value: { exitCode: null }, bytes: NO_BYTES };
    },
  };
}
