import { realpath, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { isProblem, listed, messageOf, Problem } from "../protocol/index.ts";
import { explain, type Git } from "./git.ts";
import type { Mirror } from "./mirror.ts";

export interface Revision {
  /** Null in a repository with no commit yet. */
  commit: string | null;
  branch: string | null;
}

const MAX_LISTED_BRANCHES = 20;
const LAYOUT = ["--show-object-format", "--is-bare-repository", "--is-inside-git-dir", "--show-cdup"];

function branchOf(ref: string | undefined): string | null {
  return ref?.startsWith("refs/heads/") ? ref.slice("refs/heads/".length) : null;
}

function noSuchRevision(location: string, revision: string, branches: string[]): Problem {
  const names = listed(branches, MAX_LISTED_BRANCHES);
  const fix = names ? `Its branches are: ${names}.` : "It has no branch yet, so leave the branch out.";
  return new Problem("invalid_input", `${location} has no branch, tag or commit "${revision}". ${fix}`);
}

function usesSha256(location: string): Problem {
  const fix = "Proofloop works only with git's default, SHA-1. Use a SHA-1 copy of the repository.";
  return new Problem("invalid_input", `${location} names its objects with SHA-256. ${fix}`);
}

/** Checks a local repository and finds a revision in it. When all is well, that takes one run of git. */
export async function resolveLocal(source: Git, path: string, revision: string): Promise<Revision & { bare: boolean }> {
  const answer = await source
    .text(["rev-parse", ...LAYOUT, `${revision}^{commit}`, "--symbolic-full-name", revision, "--"])
    .catch(() => null);
  const lines = (answer ?? (await source.text(["rev-parse", ...LAYOUT]).catch(notARepository(path)))).split("\n");
  const [format, bare, insideGitFolder] = [lines[0], lines[1] === "true", lines[2] === "true"];
  if (format !== "sha1") throw usesSha256(path);
  const root = insideGitFolder
    ? resolve(await source.text(["rev-parse", "--absolute-git-dir"]), bare ? "" : "..")
    : resolve(await realpath(path), lines[3] ?? "");
  if (root !== (await realpath(path))) {
    const fix = "Name that folder, and say in the task which part to work on.";
    throw new Problem("invalid_input", `${path} is a folder inside the repository ${root}. ${fix}`);
  }
  const [commit = "", ref] = lines.slice(insideGitFolder ? 3 : 4);
  // A range such as a..b gives a second line that begins with a caret.
  if (/^[0-9a-f]{40}$/.test(commit) && !lines.some((line) => line.startsWith("^"))) {
    return { commit, branch: branchOf(ref), bare };
  }
  const [head, listed] = await Promise.all([
    source.text(["symbolic-ref", "--quiet", "HEAD"]).catch(() => undefined),
    source.text(["for-each-ref", "--format=%(refname:short)", "refs/heads", "refs/remotes"]),
  ]);
  if (listed === "" && ["HEAD", branchOf(head)].includes(revision))
    return { commit: null, branch: branchOf(head), bare };
  throw noSuchRevision(path, revision, listed.split("\n").filter(Boolean));
}

function notARepository(path: string): (error: unknown) => Promise<never> {
  return async (error) => {
    if (isProblem(error)) throw error;
    const stats = await stat(path).catch(() => null);
    if (!stats?.isDirectory()) {
      throw new Problem("invalid_input", `There is no folder ${path} on the server. Check the path.`);
    }
    if (!messageOf(error).includes("not a git repository (or any")) {
      return explain("invalid_input", `Git can't open ${path}.`)(error);
    }
    const fix = 'Run "git init" there and commit its files, or name another folder.';
    throw new Problem("invalid_input", `${path} is not a git repository. ${fix}`);
  };
}

/** Finds a revision among a remote's refs. A short hash, or steps such as `~1`, are looked up in fetched history. */
export async function resolveRemote(mirror: Mirror, revision: string, signal: AbortSignal): Promise<Revision> {
  const { location } = mirror.origin;
  const { refs, head } = await mirror.listRefs(signal);
  if ([...refs.values()].some((id) => id.length !== 40)) throw usesSha256(location);
  if (refs.size === 0 && revision === "HEAD") return { commit: null, branch: branchOf(head) };
  const branches = [...refs.keys()].flatMap((ref) => branchOf(ref) ?? []);
  const missing = (): never => {
    signal.throwIfAborted();
    throw noSuchRevision(location, revision, branches);
  };

  const name = revision.split(/[~^]/)[0] ?? "";
  const steps = revision.slice(name.length);
  const ref = [name, `refs/heads/${name}`, `refs/tags/${name}`].find((candidate) => refs.has(candidate));
  const named = ref && (refs.get(`${ref}^{}`) ?? refs.get(ref));
  if (named && !steps) return { commit: named, branch: branchOf(ref === "HEAD" ? head : ref) };
  if (!named && !/^[0-9a-f]{4,40}$/i.test(name)) return missing();

  const tip = [...refs.values()].find((id) => id.startsWith(name.toLowerCase())) ?? refs.get("HEAD");
  const start = named || (name.length === 40 ? name.toLowerCase() : tip) || missing();
  await mirror.fetch(start, { signal }).catch(missing);
  const commit = await mirror.git.text(["rev-parse", "--verify", `${named || name}${steps}^{commit}`]).catch(missing);
  return { commit, branch: null };
}
