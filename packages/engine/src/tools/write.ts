import type { ToolContext, ToolOutcome } from "../ports/tools.ts";
import type { ToolInput } from "../protocol/index.ts";
import { blobId } from "../support/blob-id.ts";
import { findElision } from "./elision.ts";
import { openFile, refuseEncoding, saveFile } from "./files.ts";
import { countLines } from "./line-counts.ts";
import { failure, success } from "./results.ts";
import { rewrite } from "./splice.ts";
import { isBinary, linesOf } from "./text.ts";

export async function write(input: ToolInput<"write">, context: ToolContext): Promise<ToolOutcome> {
  if (input.path.endsWith("/")) return failure(context, "tool_write_folder", { path: input.path });
  const file = await openFile(input.path, context);
  if ("result" in file) return file;
  const before = file.bytes;
  const wrongEncoding = refuseEncoding(file, input.content, context);
  if (wrongEncoding) return wrongEncoding;

  const bytes = before && !isBinary(before) ? rewrite(before, input.content) : Buffer.from(input.content);
  const known = context.lastSeen(file.path);
  const isStale = before && known !== undefined && known !== blobId(before) && !before.equals(bytes);
  if (isStale) return failure(context, "tool_write_stale", { path: file.path });
  const saved = await saveFile(file, bytes, context);
  if ("result" in saved) return saved;

  const { path } = saved;
  const lines = linesOf(bytes);
  const elision = before && findElision(linesOf(before), lines);
  const warning = elision && context.note("tool_write_elision", { path, ...elision });
  const text = context.note("tool_written", { path, count: lines.length, isNew: !before, warning });
  const details = {
    lines: countLines(before, bytes),
    seen: { path, blob: blobId(bytes) },
    ...(warning && { warning }),
  };
  return { ...success(text, details), touched: { path } };
}
