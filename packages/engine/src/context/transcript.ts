import type { Note } from "../ports/notes.ts";
import type { Entry } from "../protocol/index.ts";
import { withinTokens, withinTokensTogether } from "./shorten.ts";

/** Enough to tell which call it was, and how it ended. */
const LEAST_TOKENS_EACH = 60;
/** For the label of each piece, and the note of its cut. */
const FRAME_TOKENS = 30;

function piecesOf(entry: Entry): { label: string; text: string }[] {
  if (entry.role === "user") return entry.isScreenshot ? [] : [{ label: "to the agent", text: entry.text }];
  if (entry.role === "tool") return [{ label: entry.isError ? "error" : "result", text: entry.text }];
  return entry.blocks.flatMap((block) => {
    if (block.type === "tool_call") return { label: "call", text: `${block.name} ${block.arguments}` };
    return block.type === "text" ? { label: "agent", text: block.text } : [];
  });
}

/** A conversation as plain text of about so many tokens. The longest pieces are cut first, then the oldest left out. */
export function transcriptOf(entries: readonly Entry[], tokens: number, note: Note): string {
  const all = entries.flatMap(piecesOf);
  const pieces = all.slice(-Math.max(1, Math.floor(tokens / (LEAST_TOKENS_EACH + FRAME_TOKENS))));
  const texts = withinTokensTogether(
    pieces.map(({ text }) => text),
    Math.max(0, tokens - pieces.length * FRAME_TOKENS),
    note,
  );
  const shown = pieces.map(({ label }, place) => ({ label, text: texts[place] }));
  return withinTokens(note("transcript", { pieces: shown, left_out: all.length - pieces.length }).trim(), tokens, note);
}
