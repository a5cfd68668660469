import { posix } from "node:path";
import { type Call, programOf } from "./shell/calls.ts";
import { hasOption, splitArguments } from "./shell/options.ts";
import { literal, type Word } from "./shell/words.ts";

const MAX_TARGETS = 100;
/** Only a list of plain names, as in `{dist,build}`, surely stays in its folder. */
const PLAIN_BRACES = /\{[\w.-]+(,[\w.-]+)+\}/g;

export interface RemovalRules {
  /** The workspace's path as commands see it. */
  root: string;
  /** Whether git ignores all that a shell glob names. It is relative to the root, with all but wildcards escaped. */
  isIgnored(glob: string): Promise<boolean>;
}

/** Whether a call is `rm -rf` on anything but git-ignored paths inside the workspace. */
export async function removesWork(call: Call, { root, isIgnored }: RemovalRules): Promise<boolean> {
  if (programOf(call) !== "rm") return false;
  const args = splitArguments(call.words.slice(1));
  if (!hasOption(args, "-r", "-R", "--recursive") || !hasOption(args, "-f", "--force")) return false;
  if (!call.folders) return true;
  const targets = new Set(
    call.folders.flatMap((folder) => args.operands.map((word) => inWorkspace(word, folder, root))),
  );
  if (targets.has(null) || targets.size > MAX_TARGETS) return true;
  for (const target of targets) if (target && !(await isIgnored(target))) return true;
  return false;
}

/** Null unless the word surely names something below the root. */
function inWorkspace({ glob }: Word, folder: string, root: string): string | null {
  const base = literal(root).glob;
  if (!glob || !base || /(?<!\\)[{}]/.test(glob.replace(PLAIN_BRACES, ""))) return null;
  // After a name, which may be a link, `..` can lead anywhere.
  if (
    glob
      .replace(/^(\.\.?\/)+/, "")
      .split("/")
      .includes("..")
  )
    return null;
  const path = posix.relative(base, posix.resolve(base, folder, glob));
  if (path === "" || path === ".." || path.startsWith("../")) return null;
  // With a final slash, rm follows a link.
  return /\/\.?$/.test(glob) ? `${path}/` : path;
}
