import { createHash } from "node:crypto";
import { repositoryNamed } from "../../github/site.ts";
import type { ToolOutcome } from "../../ports/tools.ts";
import { quoted } from "../../support/shell-quote.ts";
import { failure } from "../../tools/results.ts";
import type { Scene } from "./action.ts";
import { runCommand } from "./shell.ts";

const SECONDS = 300;
const LISTED_ENTRIES = 100;

/** Only what the sandbox's proxy carries, and with no password, since the command is shown and stored. */
function urlOf(typed: string): URL | null {
  const named = repositoryNamed(typed);
  const text = named ? `https://github.com/${named.owner}/${named.repo}.git` : typed;
  const url = URL.parse(text);
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url : null;
}

export async function cloneForReference({ input, tool }: Scene): Promise<ToolOutcome> {
  const [typed = "", branch, ...rest] = input.split(/\s+/);
  const url = urlOf(typed);
  if (!url || rest.length > 0) return failure(tool, "skill_clone_input");
  const name = /([\w-]{1,60})(\.git)?\/*$/.exec(url.pathname)?.[1] ?? "repository";
  const mark = createHash("sha256").update(`${url.href} ${branch}`).digest("hex").slice(0, 6);
  const folder = `"$HOME/references/${name}-${mark}"`;
  const options = `--quiet --depth 1${branch ? ` --branch=${quoted(branch)}` : ""}`;
  const steps = [
    `{ git -C ${folder} rev-parse HEAD >/dev/null 2>&1 || git clone ${options} -- ${quoted(url.href)} ${folder}; }`,
    `cd ${folder}`,
    "pwd",
    "git log -1 --format='%h %s'",
    `ls -p | head -n ${LISTED_ENTRIES}`,
  ];
  return runCommand(steps.join(" && "), SECONDS, tool);
}
