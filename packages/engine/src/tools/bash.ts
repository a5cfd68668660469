import { stripVTControlCharacters } from "node:util";
import type { Note } from "../ports/notes.ts";
import type { CommandResult } from "../ports/sandbox.ts";
import type { ToolContext, ToolOutcome } from "../ports/tools.ts";
import { MAX_COMMAND_SECONDS, type ToolInput } from "../protocol/index.ts";
import { cutMiddle } from "./text.ts";

const DEFAULT_SECONDS = 120;
const FIRST_CHARACTERS = 8000;
/** Test runners and compilers sum up at the end. */
const LAST_CHARACTERS = 16_000;

/** The guard has judged the command by now, as a `step:before` hook. */
export async function bash(input: ToolInput<"bash">, context: ToolContext): Promise<ToolOutcome> {
  const { command, background } = input;
  await context.beforeCommand();
  const sandbox = await context.sandbox();
  const seconds = Math.min(input.timeout ?? DEFAULT_SECONDS, MAX_COMMAND_SECONDS);
  const watcher = await context.watch(command);
  let ran: CommandResult | undefined;
  try {
    ran = await sandbox.run({
      line: command,
      timeoutMs: Math.ceil(seconds * 1000),
      background,
      signal: context.signal,
      onOutput: (piece) => watcher.output(piece),
    });
  } finally {
    await watcher.end(ran?.exitCode ?? null, ran?.end === "running" || undefined);
  }

  const { note } = context;
  const { end, exitCode, logPath, refusedHosts } = ran;
  const parts = [
    outputOf(ran, note) || note("tool_bash_silent"),
    note(`tool_bash_${end}`, { exitCode, logPath, seconds, maxSeconds: MAX_COMMAND_SECONDS }),
    ...(refusedHosts.length > 0 ? [note("tool_bash_refused_hosts", { hosts: refusedHosts })] : []),
  ];
  const isError = end === "exited" ? exitCode !== 0 : end !== "running";
  return { result: { text: parts.join("\n"), isError }, touched: { command } };
}

function outputOf({ head, cutBytes, tail }: CommandResult, note: Note): string {
  if (cutBytes === 0) {
    const cut = cutMiddle(plain(head + tail), FIRST_CHARACTERS, LAST_CHARACTERS);
    return cut.cutBytes === 0 ? cut.start : note("tool_cut_middle", cut);
  }
  const [first, last] = [plain(head), plain(tail)];
  const unshown = Buffer.byteLength(first.slice(FIRST_CHARACTERS) + last.slice(0, -LAST_CHARACTERS));
  const [start, end] = [first.slice(0, FIRST_CHARACTERS), last.slice(-LAST_CHARACTERS)];
  return note("tool_cut_middle", { start, cutBytes: cutBytes + unshown, end });
}

/** Output as a terminal would leave it: no colours, and only the last state of a progress bar. */
function plain(output: string): string {
  return stripVTControlCharacters(output)
    .split("\n")
    .map((line) => line.split("\r").findLast((state) => state !== "") ?? "")
    .join("\n")
    .trimEnd();
}
