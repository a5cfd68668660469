import { isUtf8 } from "node:buffer";
import type { ToolContext } from "../ports/tools.ts";
import type { ToolInput } from "../protocol/index.ts";
import { blobId } from "../support/blob-id.ts";
import { openFile } from "./files.ts";
import { explainFailure } from "./paths.ts";
import { type Finished, failure, success } from "./results.ts";
import { isBinary, linesOf, numberedLine } from "./text.ts";

const MAX_LINES = 2000;
const MAX_CHARACTERS = 40_000;

export async function read(input: ToolInput<"read">, context: ToolContext): Promise<Finished> {
  const file = await openFile(input.path, context);
  if ("result" in file) return file;
  const { path, bytes } = file;
  if (!bytes) return explainFailure(file, { failure: "missing" }, context);
  const { note } = context;
  const seen = { path, blob: blobId(bytes) };
  if (isBinary(bytes)) return success(note("tool_binary", { path, size: bytes.length }), { seen });

  const lines = linesOf(bytes);
  const total = lines.length;
  const first = input.offset || 1;
  if (total === 0) return success(note("tool_read_empty", { path }), { seen });
  if (first > total) return failure(context, "tool_read_past_end", { path, total });

  const shown = page(lines.slice(first - 1, first - 1 + Math.min(input.limit ?? MAX_LINES, MAX_LINES)), first, context);
  const last = first + shown.length - 1;
  if (last < total) shown.push(note("tool_read_more", { first, last, total }));
  if (!isUtf8(bytes)) shown.push(note("tool_read_not_utf8"));
  return success(shown.join("\n"), { seen });
}

function page(lines: string[], first: number, { note, resultCharacters }: ToolContext): string[] {
  const shown: string[] = [];
  let characters = 0;
  for (const line of lines) {
    const numbered = numberedLine(line, first + shown.length, note);
    characters += numbered.length + 1;
    if (shown.length > 0 && characters > Math.min(MAX_CHARACTERS, resultCharacters)) break;
    shown.push(numbered);
  }
  return shown;
}
