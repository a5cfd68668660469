import { estimateTokens } from "../core/budget.ts";
import type { Note } from "../ports/notes.ts";

const FIRST_LINES = 200;
const LAST_LINES = 50;

/** The text, or as much of its start and its end as holds about so many tokens. */
export function withinTokens(text: string, tokens: number, note: Note): string {
  const whole = estimateTokens(text);
  if (whole <= tokens) return text;
  // The ends may be denser than the middle.
  for (let half = Math.floor((text.length * tokens) / whole / 2); ; half = Math.floor(half * 0.8)) {
    const rest = text.length - half;
    const [start, end] = [text.slice(0, half).toWellFormed(), text.slice(rest).toWellFormed()];
    if (half === 0 || estimateTokens(start + end) <= tokens)
      return note("tool_cut_middle", { start, cutBytes: Buffer.byteLength(text.slice(half, rest)), end });
  }
}

export function firstAndLastLines(text: string, note: Note): string {
  const lines = text.replace(/\n$/, "").split("\n");
  if (lines.length <= FIRST_LINES + LAST_LINES) return text;
  const gap = note("lines_cut", { first: FIRST_LINES + 1, last: lines.length - LAST_LINES });
  return [...lines.slice(0, FIRST_LINES), gap, ...lines.slice(-LAST_LINES)].join("\n");
}

/** Shares out the tokens so that short texts stay whole, and only the longest are cut. */
export function withinTokensTogether(texts: string[], tokens: number, note: Note): string[] {
  const sizes = texts.map(estimateTokens).sort((a, b) => a - b);
  let room = tokens;
  for (const [place, size] of sizes.entries()) {
    const each = Math.floor(room / (sizes.length - place));
    if (size > each) return texts.map((text) => withinTokens(text, each, note));
    room -= size;
  }
  return texts;
}
