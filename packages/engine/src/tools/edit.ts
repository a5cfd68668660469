import type { ToolContext, ToolOutcome } from "../ports/tools.ts";
import type { ToolInput } from "../protocol/index.ts";
import { blobId } from "../support/blob-id.ts";
import { openFile, refuseEncoding, refuseSize, saveFile } from "./files.ts";
import { countLines } from "./line-counts.ts";
import { nearestBlock } from "./nearest.ts";
import { explainFailure } from "./paths.ts";
import { type Finished, failure, success } from "./results.ts";
import { findMatches, type Match, splice } from "./splice.ts";
import { isBinary, linesOf, numberedLine } from "./text.ts";

const MAX_MATCHES = 10_000;
const MAX_PLACES_NAMED = 10;
const MAX_NEAREST_LINES = 40;
const CONTEXT_LINES = 2;

export async function edit(input: ToolInput<"edit">, context: ToolContext): Promise<ToolOutcome> {
  if (input.old_string === "") return failure(context, "tool_edit_empty");
  const file = await openFile(input.path, context);
  if ("result" in file) return file;
  const { path, bytes } = file;
  if (!bytes) return explainFailure(file, { failure: "missing" }, context);
  if (isBinary(bytes)) return failure(context, "tool_binary", { path, size: bytes.length });
  const wrongEncoding = refuseEncoding(file, input.old_string + input.new_string, context);
  if (wrongEncoding) return wrongEncoding;

  const matches = findMatches(bytes, input.old_string, { limit: MAX_MATCHES + 1, overlap: !input.replace_all });
  const places = { path, count: matches.length, lines: firstLines(matches) };
  if (matches.length === 0) return showNearest({ path, bytes }, input.old_string, context);
  if (matches.length > MAX_MATCHES) return failure(context, "tool_edit_too_many", { path, limit: MAX_MATCHES });
  if (matches.length > 1 && !input.replace_all) return failure(context, "tool_edit_ambiguous", places);
  // Many matches times a long replacement could exhaust memory before the result's size is checked.
  const tooLarge = refuseSize(path, leastSize(bytes, matches, input.new_string), context);
  if (tooLarge) return tooLarge;

  const edited = splice(bytes, matches, input.new_string);
  if (edited.equals(bytes)) return failure(context, "tool_edit_same", { path });
  const saved = await saveFile(file, edited, context);
  if ("result" in saved) return saved;

  // An agent that missed somebody else's change still hasn't seen it.
  const known = context.lastSeen(path);
  const isCurrent = known === undefined || known === blobId(bytes);
  const details = { lines: countLines(bytes, edited), ...(isCurrent && { seen: { path, blob: blobId(edited) } }) };
  return { ...success(context.note("tool_edited", { ...places, isCurrent }), details), touched: { path } };
}

function firstLines(matches: Match[]): number[] {
  return [...new Set(matches.map(({ line }) => line))].slice(0, MAX_PLACES_NAMED);
}

function leastSize(bytes: Buffer, matches: Match[], replacement: string): number {
  const added = Buffer.byteLength(replacement.replace(/^\uFEFF|\r(?=\n)/g, ""));
  return matches.reduce((size, { start, end }) => size + added - (end - start), bytes.length);
}

function showNearest(file: { path: string; bytes: Buffer }, oldString: string, context: ToolContext): Finished {
  const lines = linesOf(file.bytes);
  const wanted = linesOf(Buffer.from(oldString));
  const start = nearestBlock(wanted, lines);
  if (start === null) return failure(context, "tool_edit_nothing_alike", { path: file.path });
  const from = Math.max(0, start - CONTEXT_LINES);
  const shown = lines.slice(from, start + Math.min(wanted.length, MAX_NEAREST_LINES) + CONTEXT_LINES);
  return failure(context, "tool_edit_no_match", {
    path: file.path,
    onlySpacing: shown.join("").replace(/\s/g, "").includes(oldString.replace(/\s/g, "")),
    nearest: shown.map((line, index) => numberedLine(line, from + index + 1, context.note)).join("\n"),
  });
}
