import { expect, test } from "vitest";
import { firstOf, listed, shortened, startOf, storable, withoutControls } from "./wording.ts";

test.each([
  ["abc", 3, "abc"],
  ["abcd", 3, "abc…"],
  ["ab😀", 4, "ab😀"],
  ["ab😀c", 3, "ab…"],
  ["a\ud83db", 3, "a\ufffdb"],
])("%j within %i is %j", (text, most, shown) => {
  expect(shortened(text, most)).toBe(shown);
  expect(startOf(text, most)).toBe(shown.replace("…", ""));
});

test("a list counts the names that it leaves out", () => {
  expect(listed(["a", "b"], 2)).toBe("a, b");
  expect(listed(["a", "b", "c", "d"], 2)).toBe("a, b and 2 more");
  expect(firstOf(["a", "b"], 2)).toEqual(["a", "b"]);
  expect(firstOf(["a", "b", "c"], 2)).toEqual(["a", "b", "and 1 more"]);
});

test("NUL and half a character never reach the database", () => {
  const text = "a\0\ud83d\u001b\r\n\t😀";
  expect(storable(text)).toBe("a\ufffd\ufffd\u001b\r\n\t😀");
  expect(withoutControls(text)).toBe("a\ufffd\n\t😀");
});
