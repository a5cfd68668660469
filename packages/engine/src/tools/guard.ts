import { findDestructive } from "../policy/index.ts";
import type { Sandbox } from "../ports/sandbox.ts";
import type { ToolContext, ToolOutcome } from "../ports/tools.ts";
import { failure } from "./results.ts";

const GIT_TIMEOUT_MS = 10_000;

/** What comes of a command in place of running it. Null lets it run. */
export async function guard(command: string, context: ToolContext): Promise<ToolOutcome | null> {
  const { answer, baseBranch, signal } = context;
  if (command.includes("\0")) return failure(context, "tool_bash_nul");
  if (answer) return answer.approved ? null : failure(context, "tool_guard_refused", { reason: answer.text.trim() });

  const sandbox = await context.sandbox();
  const isIgnored = (glob: string): Promise<boolean> => gitIgnores(sandbox, glob, signal);
  const found = await findDestructive(command, { root: sandbox.root, baseBranch, isIgnored });
  if (!found) return null;
  switch (context.onGuard) {
    case "ask":
      return { wait: { kind: "command", command, reason: found.reason } };
    case "deny":
      return failure(context, "tool_guard_denied", { kind: found.kind, part: found.part });
    case "abort":
      return { abort: `${found.reason} It was not run, and the task was stopped because on_guard is "abort".` };
  }
}

/**
 * A path that doesn't exist yet is asked about as a folder, or `dist/` wouldn't match it.
 * Git refuses a path behind a link, which counts as not ignored, as does a folder with a tracked file in it.
 */
async function gitIgnores(sandbox: Sandbox, glob: string, signal: AbortSignal): Promise<boolean> {
  const line = `
    paths=()
    for path in ./${glob}; do
      [ -e "$path" ] || path="\${path%/}/"
      paths+=("$path")
    done
    [ $(git check-ignore -- "\${paths[@]}" | wc -l) -eq \${#paths[@]} ] &&
      [ -z "$(git --literal-pathspecs ls-files -- "\${paths[@]}")" ]`;
  const { exitCode } = await sandbox.run({ line, timeoutMs: GIT_TIMEOUT_MS, signal });
  return exitCode === 0;
}
