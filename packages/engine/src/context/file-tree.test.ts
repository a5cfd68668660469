import { expect, test } from "vitest";
import { fileTree } from "./file-tree.ts";

const many = (count, path) => Array.from({ length: count }, (_, place) => path(place));

test("a small tree is listed whole", () => {
  expect(fileTree(["a.js", "src/deep/b.js"])).toBe("a.js\nsrc/deep/b.js");
});

test("a large tree folds its deepest folders", () => {
  const paths = ["src/main.js", ...many(400, (place) => `src/pages/${place}.js`)];
  expect(fileTree(paths)).toBe("src/main.js\nsrc/pages/ (400 files)");
});

test("a flat one is cut, and says by how much", () => {
  expect(fileTree(many(350, String)).split("\n").slice(299)).toEqual(["299", "(50 more)"]);
});
