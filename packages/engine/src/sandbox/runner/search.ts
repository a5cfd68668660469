import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, statSync } from "node:fs";
import { join, normalize, relative } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import type { SearchMatch, SearchQuery } from "../../ports/sandbox.ts";
import type { Replies, RunnerPaths } from "../wire/messages.ts";
import { failureOf, locate } from "./files.ts";

const PIECE_CHARACTERS = 300;
const LEAD_CHARACTERS = 100;
const TIMEOUT_MS = 30_000;
const FLAGS = [
  "--no-config",
  "--hidden",
  "--no-ignore-dot",
  "--no-ignore-global",
  "--no-messages",
  "--max-filesize=32M",
];

/** Ripgrep gives what is not UTF-8 as base64. */
type Data = { text: string } | { bytes: string };

interface Found {
  path: Data;
  lines: Data;
  line_number: number;
  submatches: { start: number }[];
}

function bytesOf(data: Data): Buffer {
  return "text" in data ? Buffer.from(data.text) : Buffer.from(data.bytes, "base64");
}

function toMatch(found: Found): SearchMatch {
  const bytes = bytesOf(found.lines);
  const line = bytes.toString().replace(/\r?\n$/, "");
  const at = bytes.toString("utf8", 0, found.submatches[0]?.start ?? 0).length;
  const from = Math.max(0, Math.min(at - LEAD_CHARACTERS, line.length - PIECE_CHARACTERS));
  const text = line.slice(from, from + PIECE_CHARACTERS).toWellFormed();
  const path = normalize(bytesOf(found.path).toString());
  return { path, line: found.line_number, text, cutCharacters: line.length - text.length };
}

function scopeOf(root: string, path: string): string[] {
  const place = locate(root, path, "follow");
  const stats = statSync(place);
  if (!stats.isFile() && !stats.isDirectory()) throw new Error("Reading a pipe or a device could hang.");
  // With a repository, ripgrep stops at its root when it looks upward for ignore files.
  const ignoring = existsSync(join(root, ".git")) ? [] : ["--no-require-git"];
  return [...FLAGS, ...ignoring, "--glob=!.git", "--", `./${relative(root, place)}`];
}

/** A glob makes ripgrep search ignored files that match it, so those are told apart by a listing without it. */
async function unignoredFiles({ ripgrep, work }: RunnerPaths, scope: string[]): Promise<Set<string>> {
  const options = { cwd: work, timeout: TIMEOUT_MS, maxBuffer: 2 ** 28 };
  const { stdout } = await promisify(execFile)(ripgrep, ["--files", "--null", ...scope], options).catch(
    (partial: { stdout: string }) => partial,
  );
  return new Set(stdout.split("\0").map(normalize));
}

export async function search(paths: RunnerPaths, query: SearchQuery): Promise<Replies["search"]> {
  let scope: string[];
  try {
    scope = scopeOf(paths.work, query.path);
  } catch (error) {
    return { error: `${query.path}: ${failureOf(error).failure}` };
  }
  const unignored = query.glob ? await unignoredFiles(paths, scope) : null;
  const filter = query.glob ? [`--glob=${query.glob}`] : [];
  const child = spawn(
    paths.ripgrep,
    ["--json", "--crlf", "--sort=path", `--regexp=${query.pattern}`, ...filter, ...scope],
    {
      cwd: paths.work,
      stdio: ["ignore", "pipe", "pipe"],
      timeout: TIMEOUT_MS,
    },
  );
  try {
    await once(child, "spawn");
  } catch (error) {
    // Off Linux, ripgrep has to come from the image. Its absence costs this search, not the task.
    return { error: `ripgrep does not run in this sandbox (${(error as Error).message}), but grep in a command may.` };
  }
  const closed = once(child, "close");
  let complaint = "";
  child.stderr.on("data", (piece) => {
    complaint = (complaint + piece).slice(0, 2000);
  });
  const matches: SearchMatch[] = [];
  for await (const row of createInterface({ input: child.stdout })) {
    if (child.killed) break;
    if (!row.startsWith('{"type":"match"')) continue;
    const match = toMatch((JSON.parse(row) as { data: Found }).data);
    if (unignored && !unignored.has(match.path)) continue;
    if (matches.length >= query.maxMatches) child.kill();
    else matches.push(match);
  }
  if (child.killed) child.stdout.destroy();
  await closed;
  const failed = matches.length === 0 && complaint !== "" && !complaint.includes("No files were searched");
  return failed ? { error: complaint.trim() } : { matches, more: child.killed };
}
