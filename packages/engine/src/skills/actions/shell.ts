import type { ToolContext, ToolOutcome } from "../../ports/tools.ts";
import { quoted } from "../../support/shell-quote.ts";
import { guard } from "../../tools/guard.ts";
import { runTool } from "../../tools/index.ts";

/**
 * Runs a command as the agent's own `bash` call would run. The guard's hook sees only the `skill` call, so the guard is
 * asked here. A skill runs at most one command, since a person's answer to a guarded one holds for the whole call.
 */
export async function runCommand(command: string, seconds: number, tool: ToolContext): Promise<ToolOutcome> {
  const call = { name: "bash", arguments: JSON.stringify({ command, timeout: seconds }) };
  const outcome = (await guard(command, tool)) ?? (await runTool(call, tool));
  // These commands only look, so a linter's cache or an auditor's lock file is no part of the change.
  return "result" in outcome && outcome.touched ? { ...outcome, touched: { command, isCheck: true } } : outcome;
}

/** A script that runs every command, each between its own line and its exit code, and fails if any of them does. */
export function eachOf(commands: string[]): string {
  const steps = commands.map(
    (command) =>
      `echo ${quoted(`$ ${command}`)}\n(\n${command}\n)\ncode=$?; echo "[exit $code]"; failed=$((failed || code))`,
  );
  return ["failed=0", ...steps, "exit $failed"].join("\n");
}

/** Puts a command's output into one of the notes, unless the command waits for a person or was not run. */
export function framed(outcome: ToolOutcome, frame: (output: string) => string): ToolOutcome {
  if (!("result" in outcome) || !outcome.touched) return outcome;
  return { ...outcome, result: { ...outcome.result, text: frame(outcome.result.text) } };
}
