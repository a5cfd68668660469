import type { Call } from "./shell/calls.ts";
import { readLine } from "./shell/read-line.ts";

/** Programs that write no file, whatever their arguments. So not `tee`, `sed`, `sort` or `uniq`. */
const HARMLESS = new Set([
  ...["cd", "pushd", "popd", "pwd", "set", "exit", "true", "false", ":", "sleep", "ls"],
  ...["echo", "printf", "cat", "head", "tail", "grep", "egrep", "fgrep", "wc", "cut", "tr"],
]);

/**
 * Whether a command line runs at least one of the known lines, or a command of one, and nothing else that could
 * write a file. Further arguments are allowed.
 */
export async function runsOnly(command: string, known: string[]): Promise<boolean> {
  if (known.some((line) => line.trim() === command.trim())) return true;
  const line = await readLine(command);
  if (!line || line.redirectsToFile || line.hasSyntaxError) return false;
  const knownCalls = (await Promise.all(known.map(readLine))).flatMap((each) => each?.calls ?? []);
  const calls = line.calls.filter(({ words }) => !HARMLESS.has(words[0]?.text ?? ""));
  return calls.length > 0 && calls.every((call) => knownCalls.some((start) => beginsWith(call, start)));
}

function beginsWith(call: Call, start: Call): boolean {
  return start.words.every(({ text }, index) => call.words[index]?.text === text);
}
