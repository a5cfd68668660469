import { resolve } from "node:path";
import { unescape as decodePercents } from "node:querystring";
import { siteOf } from "../github/site.ts";
import { parseOrigin } from "../workspace/origin.ts";

/** `owner/name` is its own key, so it does not matter here which GitHub the server talks to. */
const GITHUB = siteOf("https://api.github.com");
const SCP_STYLE = /^(?!file:|[\w+.-]+:\/\/)([^:]+):\/?/;

/**
 * The spelling that stands for all of a repository's, and that a task would take too: a path, `owner/name`, or an
 * https URL. It reads no disk and no network. Throws `invalid_input` for what names no repository.
 */
export function repositoryKey(repo: string): string {
  const { kind, location } = parseOrigin(repo, GITHUB);
  if (kind === "local") return location;
  const address = location.replace(SCP_STYLE, "ssh://$1/");
  if (!URL.canParse(address)) return location;
  const { protocol, host, pathname } = new URL(address);
  if (protocol === "file:") return resolve(decodePercents(pathname));
  const url = `https://${host.toLowerCase()}${pathname.replace(/(\.git)?\/*$/, "")}`;
  const named = GITHUB.repositoryAt(url);
  return named ? `${named.owner}/${named.repo}`.toLowerCase() : url;
}
