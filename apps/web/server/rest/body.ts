import { MAX_BULK_ENTRIES, Problem, parseInput, requireModestJson } from "@proofloop/engine/protocol";
import type { z } from "zod";

export const MAX_BODY_BYTES = 1024 * 1024;

async function readText(request: Request, maxBytes: number): Promise<string> {
  function checkSize(bytes: number): void {
    if (bytes <= maxBytes) return;
    throw new Problem(
      "too_large",
      `The body is over the limit of ${maxBytes} bytes. Put long text in the repository and name it in "files", or split a batch.`,
    );
  }
  // Before the body is touched, since a connection can be used again only if its unread body can be thrown away.
  checkSize(Number(request.headers.get("content-length")));
  const chunks: Uint8Array[] = [];
  let size = 0;
  const reader = request.body?.getReader();
  for (let piece = await reader?.read(); piece?.value; piece = await reader?.read()) {
    size += piece.value.length;
    checkSize(size);
    chunks.push(piece.value);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

function withoutNullFields(this: unknown, _name: string, field: unknown): unknown {
  return Array.isArray(this) ? field : (field ?? undefined);
}

/** No body counts as `{}`, and a null field as an absent one, which is how many clients write it. */
export async function readBody<Schema extends z.ZodType>(
  request: Request,
  schema: Schema,
  { maxBytes = MAX_BODY_BYTES, keepsNulls = false }: { maxBytes?: number; keepsNulls?: boolean } = {},
): Promise<z.output<Schema>> {
  const text = (await readText(request, maxBytes)).trim() || "{}";
  requireModestJson(text, "The body", maxBytes > MAX_BODY_BYTES ? MAX_BULK_ENTRIES : undefined);
  let value: unknown;
  try {
    value = JSON.parse(text, keepsNulls ? undefined : withoutNullFields);
  } catch {
    // The parser's own message quotes the body, which may hold a key.
    throw new Problem(
      "invalid_input",
      "The body is not valid JSON. Send one JSON object, with its names and strings in double quotes.",
    );
  }
  return parseInput(schema, value, "The body");
}
