import type { Block, Entry, Reply } from "../../protocol/index.ts";
import { blobId } from "../../support/blob-id.ts";
import type { WishedCall } from "../moves.ts";
import { type Content, textOf } from "./content.ts";

/** One wire format, from the server's side. */
export interface Format {
  /** Throws `invalid_input`. */
  read(body: unknown): { wish: WishedCall; model: string; isStreamed: boolean };
  /** What a stream begins with, and what keeps it alive until the reply is whole. */
  opening(model: string): string;
  ping: string;
  closing(reply: Reply, model: string): string;
  whole(reply: Reply, model: string): object;
}

export interface Message {
  role: string;
  content: Content;
}

function blocksOf(content: Content): Block[] {
  return content.flatMap((part): Block[] => {
    if (part.type === "text") return [{ type: "text", text: part.text }];
    if (part.type !== "tool_use") return [];
    return [{ type: "tool_call", id: part.id, name: part.name, arguments: JSON.stringify(part.input ?? {}) }];
  });
}

export function historyOf(messages: Message[]): Pick<WishedCall, "entries" | "images"> {
  const entries: Entry[] = [];
  const images = new Map<string, string>();
  let callIds: string[] = [];
  for (const { role, content } of messages) {
    if (role === "assistant") {
      callIds = content.flatMap((part) => (part.type === "tool_use" ? part.id : []));
      entries.push({ role, blocks: blocksOf(content) });
      continue;
    }
    // Not every provider takes an image in a result, so it follows as the user's.
    for (const part of content.flatMap((each): Content[number] | Content =>
      each.type === "tool_result" ? [each, ...each.content.filter(({ type }) => type === "image")] : each,
    )) {
      if (part.type === "text") entries.push({ role: "user", text: part.text });
      if (part.type === "tool_result") {
        const index = callIds.indexOf(part.tool_use_id);
        entries.push({ role: "tool", index, text: textOf(part.content), isError: part.is_error ?? false });
      }
      if (part.type !== "image") continue;
      const blob = blobId(Buffer.from(part.source.data, "base64"));
      images.set(blob, part.source.data);
      entries.push({ role: "user", text: "", images: [{ blob, mediaType: part.source.media_type }] });
    }
  }
  return { entries, images };
}
