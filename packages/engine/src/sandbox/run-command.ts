import { StringDecoder } from "node:string_decoder";
import { type Command, type CommandResult, OUTPUT_HEAD_BYTES, OUTPUT_TAIL_BYTES } from "../ports/sandbox.ts";
import { Problem } from "../protocol/index.ts";
import type { Connection } from "./connection.ts";
import { NO_BYTES } from "./wire/frames.ts";

/** Linux takes 128 KiB in one argument. */
const MAX_LINE_BYTES = 127 * 1024;
const MAX_TIMEOUT_MS = 7 * 24 * 3600 * 1000;
const STOPPING_MS = 15_000;
const INTERRUPTED = { end: "interrupted", exitCode: null, cutBytes: 0, logPath: null } as const;

export function checkLine(line: string): void {
  if (line.includes("\0")) throw new Problem("invalid_input", "A command can't hold a NUL character. Remove it.");
  if (Buffer.byteLength(line) > MAX_LINE_BYTES) {
    throw new Problem(
      "too_large",
      `A command can have ${MAX_LINE_BYTES} bytes at most. Put it in a file and run that.`,
    );
  }
}

export async function runCommand(runner: Connection, command: Command): Promise<Omit<CommandResult, "refusedHosts">> {
  const { line, signal, background = false, env = {} } = command;
  signal.throwIfAborted();
  checkLine(line);
  const timeoutMs = Math.min(command.timeoutMs, MAX_TIMEOUT_MS);
  const decoder = new StringDecoder("utf8");
  let head = "";
  let headRoom = OUTPUT_HEAD_BYTES;

  function addToHead(piece: string): void {
    head += piece;
    if (piece) command.onOutput?.(piece);
  }

  function onOutput(bytes: Buffer): void {
    const kept = bytes.subarray(0, headRoom);
    headRoom -= kept.length;
    addToHead(decoder.write(kept));
  }

  const options = { signal, onOutput, patienceMs: timeoutMs + STOPPING_MS };
  const reply = await runner.call("run", { line, timeoutMs, background, env }, options);
  const ending = reply?.value ?? INTERRUPTED;
  const tailBytes = (reply?.bytes ?? NO_BYTES).subarray(-OUTPUT_TAIL_BYTES);
  // With nothing cut, a character may lie across the head's end.
  if (ending.cutBytes > 0 || tailBytes.length === 0) addToHead(decoder.end());
  const tail = decoder.end(tailBytes);
  if (tail) command.onOutput?.(ending.cutBytes > 0 ? `\n[${ending.cutBytes} bytes cut]\n${tail}` : tail);
  signal.throwIfAborted();
  return { ...ending, head, tail };
}
