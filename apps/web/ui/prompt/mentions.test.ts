import { expect, test } from "vitest";
import { mentionAt, mentionedFiles, mentionOf } from "./mentions.ts";

test("a mention starts a word, so an address is none", () => {
  expect(mentionAt("see @src/su and", 11)).toEqual({ start: 4, query: "src/su" });
  expect(mentionAt("@", 1)).toEqual({ start: 0, query: "" });
  expect(mentionAt("me@example", 10)).toBeNull();
  expect(mentionAt("@sum.js ", 8)).toBeNull();
});

test("any path is found again in the text that mentions it", async () => {
  const paths = ["app/[id]/(page)", "docs/résumé 1.md", 'a "b"\\c', "@scope/x.js", "sum.js"];
  const text = `${paths.slice(0, 4).map(mentionOf).join(" ")} (@sum.js:12), @types/node`;
  expect(await mentionedFiles(text, async () => [...paths, "other.js"])).toEqual(paths);
});

test("the paths are not read for a text with no mention, and too many mentions are refused", async () => {
  expect(await mentionedFiles("me@example", () => Promise.reject(new Error("read")))).toEqual([]);
  const paths = Array.from({ length: 51 }, (_, place) => `${place}.js`);
  await expect(mentionedFiles(paths.map(mentionOf).join(" "), async () => paths)).rejects.toThrow("At most 50");
});
