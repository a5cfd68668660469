import { expect, test } from "vitest";
import { quoteOf, requestText } from "./comment-text.ts";

test("a request names each place and quotes its code, in reading order", () => {
  const comment = {
    path: "b.js",
    side: "after",
    start: 9,
    end: 10,
    quote: "one\ntwo",
    text: " Why? ",
    isOutdated: false,
  };
  const comments = [
    comment,
    { ...comment, start: 2, end: 2, side: "before", quote: "old", text: "Keep it." },
    { ...comment, start: 20, end: 20, quote: "then", isOutdated: true },
    { ...comment, path: "a.png", start: 0, end: 0, quote: "", text: "Too big." },
  ];
  expect(requestText("Nearly.", comments).split("\n\n")).toEqual([
    "Nearly.",
    "a.png, the whole file:",
    "Too big.",
    "b.js, old line 2:\n> old",
    "Keep it.",
    "b.js, lines 9-10:\n> one\n> two",
    "Why?",
    "b.js, line 20 of an earlier version:\n> then",
    "Why?",
  ]);
});

test("a long quote keeps its two ends, and a long line its start", () => {
  const text = Array.from({ length: 50 }, (_, n) => `${n + 1}\r\n`).join("");
  expect(quoteOf(text, { start: 2, end: 40 }).replaceAll("\n", " ")).toBe("2 3 4 5 6 7 … 35 36 37 38 39 40");
  expect(quoteOf("x".repeat(900), { start: 1, end: 1 })).toBe(`${"x".repeat(200)}…`);
});
