import { isAbsolute, resolve } from "node:path";
import { cloneUrl, type GitHubSite, repositoryNamed } from "../github/site.ts";
import { type Base, Problem } from "../protocol/index.ts";
import { expandTilde } from "../support/tilde.ts";

export type Origin = NonNullable<Base["origin"]>;

const MAX_CHARACTERS = 2000;
const PROTOCOLS = ["https:", "http:", "ssh:", "git:", "file:"];
const SCP_STYLE = /^(\w[\w.-]*@)?\w[\w.-]*:(?![-:]|\/\/)[^@\s]+$/;
const FORMS = "Give an absolute path, a git URL (https, ssh, git or file), or owner/name on GitHub.";

function invalid(message: string): Problem {
  return new Problem("invalid_input", message);
}

function plainValue(value: string, subject: string): string {
  const trimmed = value.trim();
  if (trimmed === "") throw invalid(`The ${subject} is empty. Name one, or leave the field out.`);
  if (trimmed.length > MAX_CHARACTERS) throw invalid(`The ${subject} is over ${MAX_CHARACTERS} characters long.`);
  if (/\p{Cc}/u.test(trimmed)) throw invalid(`The ${subject} holds a line break or another control character.`);
  if (trimmed.startsWith("-")) throw invalid(`The ${subject} can't begin with "-", which git reads as an option.`);
  return trimmed;
}

export function parseRevision(branch: string | null): string {
  return branch === null ? "HEAD" : plainValue(branch, "branch");
}

/** No message repeats the value, which may hold a password. */
export function parseOrigin(repo: string, site: GitHubSite): Origin {
  const value = expandTilde(plainValue(repo, "repository"));
  if (isAbsolute(value)) return { kind: "local", location: resolve(value) };
  if (/^[\w+.-]+::/.test(value)) throw invalid(`Git's remote helpers, such as ext::, are not allowed. ${FORMS}`);
  if (/^(file:|[\w+.-]+:\/\/)/i.test(value)) return { kind: "remote", location: parseUrl(value) };
  if (SCP_STYLE.test(value)) return { kind: "remote", location: value };
  const name = repositoryNamed(value);
  if (name) return { kind: "remote", location: cloneUrl(site, name) };
  throw invalid(`The repository looks like a relative path, which a server can't place. ${FORMS}`);
}

function parseUrl(value: string): string {
  const url = URL.parse(value);
  const isWeb = /^http/i.test(value);
  if (url?.password || (isWeb && /[@?]/.test(value))) {
    throw invalid(
      "The repository's URL holds a user name, password or token, which would be stored with the task. " +
        "Remove it, and connect a GitHub token, or let the owner's git sign in through a credential helper or an SSH agent.",
    );
  }
  if (!url || !PROTOCOLS.includes(url.protocol) || url.host.startsWith("-") || url.username.startsWith("-")) {
    throw invalid(`The repository's URL is not one that Proofloop can use. ${FORMS}`);
  }
  url.hash = "";
  return url.href.replace(/(?<=[^/])\/+$/, "");
}
