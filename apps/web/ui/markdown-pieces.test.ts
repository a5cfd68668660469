import { expect, test } from "vitest";
import { markdownPieces } from "./markdown-pieces.ts";

const code = `\`\`\`\`md\n${"```\n\nInside the fence.\n\n".repeat(100)}\`\`\`\`\n\n`;
const list = "1. An item.\n\n   More of it.\n\n".repeat(100);
const text = `${code}Then a list.\n\n${list}${"A paragraph.\n\n".repeat(300)}`;

test("a long text is cut between blocks, never in a fence or a list", () => {
  const pieces = markdownPieces(text);
  expect(pieces.join("")).toBe(text);
  expect(pieces.slice(0, 2)).toEqual([code, `Then a list.\n\n${list}`]);
  expect(pieces).toHaveLength(5);
});

test("a text that grows keeps its earlier pieces", () => {
  const whole = markdownPieces(text);
  for (let length = 0; length < text.length; length += 97) {
    const settled = markdownPieces(text.slice(0, length)).slice(0, -1);
    expect(settled).toEqual(whole.slice(0, settled.length));
  }
});
