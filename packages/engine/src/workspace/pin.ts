import type { GitHubSite } from "../github/site.ts";
import type { Repositories, RepositoryRequest } from "../ports/workspace.ts";
import type { Base } from "../protocol/index.ts";
import { explain, type Git } from "./git.ts";
import { type MirrorParts, openMirror } from "./mirror.ts";
import { type Origin, parseOrigin, parseRevision } from "./origin.ts";
import { type Revision, resolveLocal, resolveRemote } from "./revisions.ts";

export const PROOFLOOP_IDENTITY = { name: "Proofloop", email: "proofloop@localhost" };

interface Parts extends MirrorParts {
  site: GitHubSite;
}

const STATUS = ["status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=dirty", "--no-renames"];

export function resolveRevision(
  { origin, revision, signal }: { origin: Origin; revision: string; signal: AbortSignal },
  parts: MirrorParts,
): Promise<Revision & { bare?: boolean }> {
  return origin.kind === "local"
    ? resolveLocal(parts.gitIn(origin.location), origin.location, revision)
    : resolveRemote(openMirror(origin, parts), revision, signal);
}

export async function check({ repo, branch }: RepositoryRequest, parts: Parts): Promise<void> {
  if (repo === null) return;
  const [origin, revision] = [parseOrigin(repo, parts.site), parseRevision(branch)];
  await parts.access.check(origin);
  if (origin.kind === "remote" && !origin.location.startsWith("file:")) return;
  await resolveRevision({ origin, revision, signal: new AbortController().signal }, parts).catch(
    explain("invalid_input", `Git could not read ${origin.location}.`),
  );
}

export async function pin(
  { repo, branch, besides }: RepositoryRequest,
  signal: AbortSignal,
  parts: Parts,
): ReturnType<Repositories["pin"]> {
  if (repo === null) {
    return {
      base: { origin: null, commit: null, branch: null, author: PROOFLOOP_IDENTITY },
      hasUncommittedWork: false,
    };
  }
  const origin = parseOrigin(repo, parts.site);
  await parts.access.check(origin);
  const source = parts.gitIn(origin.kind === "local" ? origin.location : "/");
  const found = await resolveRevision({ origin, revision: parseRevision(branch), signal }, parts);
  const askStatus = besides ? [...STATUS, "--", `:(exclude,literal)${besides}`] : STATUS;
  const [, author, status] = await Promise.all([
    found.commit && openMirror(origin, parts).fetch(found.commit, { signal }),
    readAuthor(source),
    // The status only informs the person, so a checkout whose filters are broken can still be a base.
    origin.kind === "local" && !found.bare && source.text(askStatus, { signal }).catch(() => ""),
  ]);
  signal.throwIfAborted();
  return { base: { origin, commit: found.commit, branch: found.branch, author }, hasUncommittedWork: Boolean(status) };
}

async function readAuthor(source: Git): Promise<Base["author"]> {
  const listed = await source.text(["config", "--get-regexp", "^user\\.(name|email)$"]).catch(() => "");
  const settings = new Map([...listed.matchAll(/^user\.(\w+) (.*)$/gm)].map(([, key, value]) => [key, value]));
  const [name, email] = ["name", "email"].map((key) => settings.get(key)?.replace(/[<>]/g, "").trim());
  return { name: name || PROOFLOOP_IDENTITY.name, email: email || PROOFLOOP_IDENTITY.email };
}
