import { type Call, programOf } from "./shell/calls.ts";
import { type Arguments, hasOption, splitArguments } from "./shell/options.ts";
import type { Word } from "./shell/words.ts";

const MAIN_BRANCHES = ["main", "master"];
const GIT_VALUED = ["-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"];
const SUBCOMMAND_VALUED = ["-o", "--push-option", "--repo", "--receive-pack", "--exec"];

function gitCommand(call: Call): ({ name: string } & Arguments) | null {
  if (programOf(call) !== "git") return null;
  const [name, ...rest] = splitArguments(call.words.slice(1), { valued: GIT_VALUED, leading: true }).operands;
  return name ? { name: name.text, ...splitArguments(rest, { valued: SUBCOMMAND_VALUED }) } : null;
}

export function forcesPush(call: Call): boolean {
  const git = gitCommand(call);
  if (git?.name !== "push") return false;
  const isForced = hasOption(git, "-f", "--force-with-lease", "--force-if-includes", "--mirror");
  return isForced || git.operands.some(({ text }) => text.startsWith("+"));
}

/** A branch whose name is known only at run time may be the main one. */
export function deletesMainBranch(call: Call, baseBranch: string | null): boolean {
  return deletedBranches(call).some(({ text, glob }) => {
    const name = text.replace(/^:?((refs\/)?heads\/)?/, "");
    return glob === null || name === baseBranch || MAIN_BRANCHES.includes(name);
  });
}

function deletedBranches(call: Call): Word[] {
  const git = gitCommand(call);
  if (!git) return [];
  const deletes = hasOption(git, "-d", "-D", "--delete");
  if (git.name === "push") return git.operands.slice(1).filter(({ text }) => deletes || text.startsWith(":"));
  return deletes && (git.name === "branch" || git.name === "update-ref") ? git.operands : [];
}
