import { withoutControls } from "@proofloop/engine/protocol";

/** Telegram counts what is left after parsing, so markup of this length always fits. */
export const MESSAGE_CHARACTERS = 4096;
const MOST_PIECES = 8;

/** Text as Telegram's HTML. */
function escaped(text: string): string {
  return withoutControls(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** The longest start of a text that fits once it is escaped, and that ends between two characters. */
function fittingStart(text: string, room: number): string {
  let [end, used] = [0, 0];
  for (const character of text) {
    used += escaped(character).length;
    if (used > room) break;
    end += character.length;
  }
  return text.slice(0, end);
}

/** Escaped, and cut short where it would take more room than this. */
export function clipped(text: string, room: number): string {
  const start = fittingStart(text, room);
  return start === text ? escaped(text) : `${escaped(start)}…`;
}

export function bold(text: string): string {
  return `<b>${clipped(text, 300)}</b>`;
}

export function code(text: string, room = 300): string {
  return `<code>${clipped(text, room)}</code>`;
}

/** Marked-up `heading`, then plain `text`, in as many messages as it takes. It is split first, so no mark is ever cut. */
export function pieces(heading: string, text: string): string[] {
  const made: string[] = [];
  let [start, rest] = [`${heading}\n`, text.trim()];
  while (rest !== "" && made.length < MOST_PIECES) {
    const fitting = fittingStart(rest, MESSAGE_CHARACTERS - start.length);
    const lineEnd = fitting === rest ? -1 : fitting.lastIndexOf("\n");
    const piece = lineEnd > fitting.length / 2 ? fitting.slice(0, lineEnd) : fitting;
    made.push(start + escaped(piece));
    [start, rest] = ["", rest.slice(piece.length).trimStart()];
  }
  const all = rest === "" ? made : [...made, "The rest is too long for Telegram. Read it in Proofloop."];
  return all.length > 0 ? all.filter((piece) => piece.trim() !== "") : [heading];
}
