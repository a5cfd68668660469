import { expect, test } from "vitest";
import { differCosmetically } from "./cosmetic.ts";

test.for([
  ["a.js", "a();\n", "// Why.\na(); /* so */\n\n", true],
  ["a.ts", "/**\n * Old.\n */\nif (a) b();\n", "/**\n * It's new.\n */\n  if (a) b();\n", true],
  [
    "a.py",
    'def f():\n    """Old."""\n    return 1\n',
    'def f():\n    """New.\n\n    >>> f()\n    """\n    return 1  # one\n',
    true,
  ],
  ["a.sh", "echo a\n", "# Says a.\necho a\n", true],
  ["a.js", "x = a\n  * b;\n", "x = a\n  * c;\n", false],
  ["a.js", 'get("a//old");\n', 'get("a//new");\n', false],
  ["a.js", "x = `\n// old\n`;\n", "x = `\n// new\n`;\n", false],
  ["a.js", "x = `\n a\n`;\n", "x = `\n  a\n`;\n", false],
  ["a.js", "x = /\\/\\//.test(a);\n", "x = /\\/\\//.test(b);\n", false],
  ["a.tsx", "<p>https://old</p>\n", "<p>https://new</p>\n", false],
  ["a.go", "package a\n", "//go:build linux\npackage a\n", false],
  ["a.py", "if a:\n    b()\nc()\n", "if a:\n    b()\n    c()\n", false],
  ["a.py", 'x = """\n# old\n"""\n', 'x = """\n# new\n"""\n', false],
  ["a.sh", "echo $# a\n", "echo $# b\n", false],
  ["a.unknown", "a\n", "a\n\n", false],
] as const)("%s: %j and %j", ([path, one, other, expected]) => {
  expect(differCosmetically(path, Buffer.from(one), Buffer.from(other))).toBe(expected);
});
