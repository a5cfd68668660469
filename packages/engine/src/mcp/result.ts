import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import { redactText } from "../keys/redaction.ts";
import type { Note } from "../ports/notes.ts";
import type { ToolResult } from "../protocol/index.ts";
import { cutMiddle } from "../tools/text.ts";
import { plain } from "./text.ts";

const END_CHARACTERS = 25_000;
const MOST_BLOCKS = 1000;

function describe(block: ContentBlock, note: Note): string {
  const binary = (kind: string | undefined, base64: string): string =>
    note("mcp_binary", { kind, bytes: Buffer.byteLength(base64, "base64") });
  switch (block.type) {
    case "text":
      return block.text;
    case "image":
    case "audio":
      return binary(block.mimeType, block.data);
    case "resource_link":
      return note("mcp_link", { name: block.name, uri: block.uri, description: block.description ?? "" });
    case "resource": {
      const { resource } = block;
      const text = "text" in resource ? resource.text : binary(resource.mimeType ?? "binary", resource.blob);
      return note("mcp_resource", { uri: resource.uri, text });
    }
  }
}

/** What a model and the log may be shown of a server's answer. */
export function resultOf(answer: CallToolResult, { secrets, note }: { secrets: string[]; note: Note }): ToolResult {
  const { content, structuredContent, isError = false } = answer;
  // A server that sends both is meant to repeat the data in its text.
  const needsData = structuredContent !== undefined && !content.some(({ type }) => type === "text");
  const parts = [
    ...content.slice(0, MOST_BLOCKS).map((block) => describe(block, note)),
    ...(content.length > MOST_BLOCKS ? [note("mcp_more_parts", { more: content.length - MOST_BLOCKS })] : []),
    ...(needsData ? [JSON.stringify(structuredContent)] : []),
  ];
  const cut = cutMiddle(redactText(parts.join("\n"), secrets), END_CHARACTERS, END_CHARACTERS);
  const text = plain(cut.cutBytes === 0 ? cut.start : note("tool_cut_middle", cut));
  return { text: text.trim() === "" ? note("mcp_silent", { isError }) : text, isError };
}
