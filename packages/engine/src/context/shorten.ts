import { estimateTokens } from "../core/budget.ts";

/** The longest start and end of a text that hold about so many tokens together. `end` is empty if nothing was cut. */
export function keepEnds(text: string, tokens: number): { start: string; cutBytes: number; end: string } {
  if (estimateTokens(text) <= tokens) return { start: text, cutBytes: 0, end: "" };
  for (
    let half = Math.max(1, Math.floor((text.length * tokens) / estimateTokens(text) / 2));
    ;
    half = Math.floor(half * 0.8)
  ) {
    const [start, end] = [text.slice(0, half).toWellFormed(), text.slice(-half).toWellFormed()];
    if (half === 1 || estimateTokens(start + end) <= tokens)
      return { start, cutBytes: Buffer.byteLength(text.slice(half, -half)), end };
  }
}
