import { expect, test } from "vitest";
import { rankPaths } from "./fuzzy.ts";

const PATHS = ["docs/summary.md", "test/sum.test.js", "src/sum.js", "sum/index.js", "src/user-menu.tsx", "README.md"];

test("a file's name counts for more than its folder, and letters in a row for more than scattered ones", () => {
  expect(rankPaths(PATHS, "sum", 10)).toEqual([
    "src/sum.js",
    "test/sum.test.js",
    "docs/summary.md",
    "sum/index.js",
    "src/user-menu.tsx",
  ]);
});

test("case and spaces are ignored, and the limit keeps the best", () => {
  expect(rankPaths(PATHS, "readme", 10)).toEqual(["README.md"]);
  expect(rankPaths(PATHS, "SRC menu", 10)).toEqual(["src/user-menu.tsx"]);
  expect(rankPaths(PATHS, "sum", 1)).toEqual(["src/sum.js"]);
  expect(rankPaths(PATHS, "", 2)).toEqual(PATHS.slice(0, 2));
});

test("a query is letters, not a pattern", () => {
  expect(rankPaths(["app/[id]/page.tsx", "app/i/page.tsx", "docs/résumé 1.md"], "[id]", 5)).toEqual([
    "app/[id]/page.tsx",
  ]);
  expect(rankPaths(["docs/résumé 1.md"], "RÉSUMÉ 1", 5)).toEqual(["docs/résumé 1.md"]);
  expect(rankPaths(PATHS, ".*", 5)).toEqual([]);
});
