import fc from "fast-check";
import { expect, test } from "vitest";
import { findMatches, rewrite, splice } from "./splice.ts";

const all = { limit: 1000, overlap: false };
const bytesOf = (text: string) => Buffer.from(text, "latin1");
const withLf = (text: string) => text.replaceAll("\r\n", "\n");
const textOf = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 12 });

test.each([
  ["CRLF", "a\r\nb\r\nc\r\n", "a\nb", "a\nx\nb", "a\r\nx\r\nb\r\nc\r\n"],
  ["mixed, lines kept", "a\r\nb\nc\r\nd\n", "a\nb\nc", "a\nb\nx\nc", "a\r\nb\nx\nc\r\nd\n"],
  ["mixed, lines replaced", "a\nb\r\nc\nd\r\n", "a\nb\nc\n", "a\nB\nC\n", "a\nB\r\nC\nd\r\n"],
  ["mixed, a line put first", "a\r\nb\nc\n", "a\nb", "x\na\nb", "x\r\na\r\nb\nc\n"],
  ["mixed, a line removed", "a\r\nb\nc\r\nd\n", "a\nb\nc\n", "a\nc\n", "a\r\nc\r\nd\n"],
  ["a last line without an ending", "a\r\nb", "b", "b\nc", "a\r\nb\r\nc"],
  ["a match that starts with the ending", "a\r\nb\r\n", "\nb", "", "a\r\n"],
  ["CRLF sent to an LF file", "a\nb\n", "a\r\nb", "a\r\nx\r\nb", "a\nx\nb\n"],
  ["a lone CR", "a\rb\n", "b", "c\nd", "a\rc\nd\n"],
  ["a BOM sent along", "\xEF\xBB\xBFa\n", "\uFEFFa", "\uFEFFb", "\xEF\xBB\xBFb\n"],
])("splices with %s", (_, file, oldText, newText, expected) => {
  const bytes = bytesOf(file);
  expect(splice(bytes, findMatches(bytes, oldText, all), newText).toString("latin1")).toBe(expected);
});

test("matches carry their line, and may overlap on request", () => {
  const bytes = bytesOf("x\r\n}\r\n}\r\n}\r\n");
  expect(findMatches(bytes, "}\n}", all)).toEqual([{ start: 3, end: 7, line: 2 }]);
  expect(findMatches(bytes, "}\n}", { ...all, overlap: true }).map(({ line }) => line)).toEqual([2, 3]);
});

test("an edit changes no byte outside its match, and puts the new text inside", () => {
  const anyBytes = fc.oneof(
    fc.uint8Array({ maxLength: 40 }).map((bytes) => Buffer.from(bytes).toString("latin1")),
    textOf("a", "\n", "\r\n", "\r", "\xE9", "\xEF\xBB\xBF", "\t", " "),
  );
  const inside = textOf("a", "b", " ", "\n", "\r\n").map((text) => `<<${text}>>`);
  const replacement = textOf("a", "b", "$&", "$1", "\n", "\r\n", "é");
  fc.assert(
    fc.property(anyBytes, inside, anyBytes, replacement, (before, matched, after, newText) => {
      fc.pre(!(before + after).includes("<"));
      const bytes = bytesOf(before + matched + after);
      const edited = splice(bytes, findMatches(bytes, withLf(matched), all), newText);
      const end = edited.length - after.length;
      expect(edited.toString("latin1", 0, before.length)).toBe(before);
      expect(edited.toString("latin1", end)).toBe(after);
      expect(withLf(edited.toString("utf8", before.length, end))).toBe(withLf(newText));
    }),
    { numRuns: 2000 },
  );
});

test("writing a file's own text back with LF changes nothing", () => {
  fc.assert(
    fc.property(fc.constantFrom("", "\uFEFF"), textOf("a", "é", "\n", "\r\n"), (bom, text) => {
      expect(rewrite(Buffer.from(bom + text), withLf(text)).toString()).toBe(bom + text);
    }),
    { numRuns: 1000 },
  );
});
