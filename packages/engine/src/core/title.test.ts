import fc from "fast-check";
import { expect, test } from "vitest";
import { titleOf } from "./title.ts";

test.each([
  "Make sum add",
  "Fix the parser. Add a test.",
  "fix: handle __proto__ and __init__ in `parse`",
  "node --test src/**/*.js lib/**/*.js",
  "Hello world page in React",
  "#42 crashes when a * b * c overflows in calls[0](x)",
  "Bug: the total is wrong",
  "<b>bold</b> is shown raw",
  "合計を直してください",
  "Bug",
])("the plain line %j is its own title", (line) => {
  expect(titleOf(`  ${line}\n`)).toBe(line);
});

test.each([
  ["# Bug\n\nThe **parser** drops [empty keys](https://example.test/1).", "The parser drops empty keys."],
  ["## Speed up the build ##\nIt is slow.", "Speed up the build"],
  ["Task:\r\n- [ ] Rename the flag", "Rename the flag"],
  ["**Task:** Rename the flag", "Rename the flag"],
  ["Hi there!\nHope you are well.\n\n> 1. Sort the list", "Sort the list"],
  ["Hey, can you sort the list?", "can you sort the list?"],
  ["---\nlabels: bug\n---\nSort the list", "Sort the list"],
  ["---\nSort the list\n---\nmore", "Sort the list"],
  ["<!-- Say what\nwent wrong -->\n### 🐛 Describe the bug\n![shot](a.png)\nIt hangs", "It hangs"],
  ["````md\n```\ninner\n```\n````\nExplain this", "Explain this"],
  ["```\nTypeError: x is not a function\n```", "TypeError: x is not a function"],
  ["# Bug", "Bug"],
  ["???", "???"],
  ["\0\u200b", "U+0000 U+200B"],
  [
    `Sort by a key, e.g. Name, in v1.2 of the list. Then ${"go on ".repeat(20)}`,
    "Sort by a key, e.g. Name, in v1.2 of the list.",
  ],
  ["Rename every variable, ".repeat(9), "Rename every variable, Rename every variable, Rename every variable…"],
  ["😀".repeat(100), `${"😀".repeat(71)}…`],
])("%j is titled %j", (task, title) => {
  expect(titleOf(task)).toBe(title);
});

test("any text has a title of one short line that can be stored", () => {
  const piece = fc.constantFrom(
    "\n",
    "```",
    "# ",
    "---",
    "<!--",
    "-->",
    "Hi",
    "\0",
    "\ud83d",
    " ",
    "**",
    "![](a)",
    "a".repeat(80),
  );
  const text = fc.array(fc.oneof(piece, fc.string({ unit: "binary" }))).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(text.filter(Boolean), (task) => {
      expect(titleOf(task)).toMatch(/^(?! )[^\p{Cc}\p{Cs}]{1,72}$/u);
    }),
    { numRuns: 2000 },
  );
});
