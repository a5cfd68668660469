import { isAscii, isUtf8 } from "node:buffer";
import type { ToolContext } from "../ports/tools.ts";
import { explainFailure, locate, type Place, refuseOffLimits } from "./paths.ts";
import { type Finished, failure } from "./results.ts";

/** A repository may hold files that are larger than an agent may write. */
const MIN_READABLE_BYTES = 20 * 1024 * 1024;

export interface OpenFile extends Place {
  /** Null when there is no such file. */
  bytes: Buffer | null;
}

export async function openFile(sent: string, context: ToolContext): Promise<OpenFile | Finished> {
  const place = await locate(sent, context);
  if ("result" in place) return place;
  const maxBytes = Math.max(context.limits.fileBytes, MIN_READABLE_BYTES);
  const found = await place.sandbox.read(place.path, { maxBytes, link: "follow" });
  if (!("failure" in found)) return refuseOffLimits(found.path, context) ?? { ...place, ...found };
  return found.failure === "missing" ? { ...place, bytes: null } : explainFailure(place, found, context);
}

export async function saveFile(
  file: OpenFile,
  bytes: Buffer,
  context: ToolContext,
): Promise<{ path: string } | Finished> {
  const keeper = context.keeperOf(file.path);
  if (keeper) return failure(context, "not_yours", { files: [{ path: file.path, keeper }] });
  const tooLarge = refuseSize(file.path, bytes.length, context);
  if (tooLarge) return tooLarge;
  const saved = await file.sandbox.write(file.path, bytes);
  if ("failure" in saved) return explainFailure(file, saved, context);
  // Where a link leads a new file is known only once it is written.
  const offLimits = file.bytes ? null : refuseOffLimits(saved.path, context);
  if (offLimits) await file.sandbox.remove(saved.path);
  return offLimits ?? saved;
}

export function refuseSize(path: string, size: number, context: ToolContext): Finished | null {
  const { fileBytes, changeBytes } = context.limits;
  if (size > fileBytes) return failure(context, "tool_file_limit", { path, size, limit: fileBytes });
  const total = context.changeBytesWithout(path) + size;
  return total > changeBytes ? failure(context, "tool_change_limit", { path, total, limit: changeBytes }) : null;
}

/** Only ASCII means the same in every legacy encoding, and nothing here guesses which one a file has. */
export function refuseEncoding({ path, bytes }: OpenFile, text: string, context: ToolContext): Finished | null {
  if (!bytes || isUtf8(bytes) || isAscii(Buffer.from(text))) return null;
  return failure(context, "tool_not_utf8", { path });
}
