import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { type Checkpoint, Problem, type TextMatches, type TextQuery } from "../protocol/index.ts";
import type { BaseFiles } from "./base-files.ts";
import { type Git, NO_USER_SETTINGS } from "./git.ts";
import type { Mirror, MirrorParts } from "./mirror.ts";
import { unquotePath } from "./paths.ts";
import { writeTree } from "./storage.ts";

const MOST_MATCHES = 500;
const SECONDS = 10;
const SHOWN_CHARACTERS = 200;
const LEADING_CHARACTERS = 30;

type Match = TextMatches["matches"][number];
type Parts = MirrorParts & { files: BaseFiles; mirror: Mirror | null; commit: string | null };

function around(line: string, byteColumn: number): string {
  const column = Buffer.from(line).toString("utf8", 0, byteColumn - 1).length;
  const start = Math.max(0, column - LEADING_CHARACTERS);
  return (start > 0 ? "…" : "") + line.slice(start, start + SHOWN_CHARACTERS).trim();
}

/** `pathOf` gives null for a file whose matches don't count. Git is stopped as soon as there are enough. */
async function grep(
  git: Git,
  { text: pattern, isPattern, matchesCase, where }: TextQuery & { where: string },
  pathOf: (name: string) => string | null,
): Promise<TextMatches> {
  const flags = ["-I", "-n", "--column", isPattern ? "-P" : "-F", ...(matchesCase ? [] : ["-i"])];
  // Only in such a locale does É match é.
  const child = git.start(["grep", ...flags, "-e", pattern, where], { LC_ALL: "C.UTF-8" });
  const [errors, exit] = [text(child.stderr), once(child, "close")];
  const timer = setTimeout(() => child.kill(), SECONDS * 1000);
  const matches: Match[] = [];
  for await (const row of createInterface({ input: child.stdout })) {
    // What follows a lone CR in a line comes as a row of its own, with no name.
    const [, name, line, column, rest = ""] = /^(.+?):(\d+):(\d+):(.*)$/s.exec(row) ?? [];
    const path = name === undefined ? null : pathOf(name);
    if (path === null) continue;
    matches.push({ path, line: Number(line), text: around(rest, Number(column)) });
    if (matches.length > MOST_MATCHES) break;
  }
  if (matches.length > MOST_MATCHES) child.kill();
  child.stdout.resume();
  const [code] = await exit.finally(() => clearTimeout(timer));
  if (code === 128) {
    const cause = (await errors).trim().split(": ").at(-1);
    if (!isPattern) throw new Problem("repository_error", `Git could not search (${cause}). Try again.`);
    throw new Problem(
      "invalid_input",
      `That is no regular expression (${cause}). Correct it, or search for plain text.`,
    );
  }
  return { matches, more: code === null };
}

/** Git searches both halves, the changed files in a scratch folder and the rest in the mirror, so one syntax holds. */
export async function searchFiles(
  checkpoint: Checkpoint,
  query: TextQuery,
  parts: Parts,
  isWanted = (_path: string): boolean => true,
): Promise<TextMatches> {
  const { files, mirror, commit } = parts;
  const changed = [...checkpoint.values()].flatMap(({ path, after, binary }) =>
    after && !binary && isWanted(path) ? [{ path, after }] : [],
  );
  const inChange = parts.storage.withScratch(async (folder) => {
    for (const [place, { after }] of changed.entries())
      await writeTree(folder, { [place]: await files.bytesOf(after) });
    const git = parts.gitIn(folder, NO_USER_SETTINGS);
    return grep(git, { ...query, where: "--no-index" }, (place) => changed[Number(place)]?.path ?? null);
  });
  const inBase =
    mirror && commit
      ? grep(mirror.git, { ...query, where: commit }, (name) => {
          const path = unquotePath(name.slice(commit.length + 1));
          return files.files.has(path) && !checkpoint.has(path) && isWanted(path) ? path : null;
        })
      : { matches: [], more: false };
  const halves = await Promise.all([inChange, inBase]);
  const matches = halves.flatMap((half) => half.matches).sort((a, b) => a.path.localeCompare(b.path));
  return {
    matches: matches.slice(0, MOST_MATCHES),
    more: matches.length > MOST_MATCHES || halves.some(({ more }) => more),
  };
}
