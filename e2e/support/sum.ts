import type { ScriptedReply } from "@proofloop/engine/testing/models/index.ts";
import { calls, edit, write } from "./agents.ts";

export function sumTest(name: string, assertion: string): string {
  return `const { test } = require("node:test");
const { equal } = require("node:assert");
const sum = require("../sum.js");

test("${name}", () => ${assertion});
`;
}

/** The smallest repository with a bug that its one test misses. */
export const SUM = {
  "package.json": '{ "name": "sum", "scripts": { "test": "node --test" } }\n',
  "sum.js": "module.exports = (a, b) => a - b;\n",
  "test/zero.test.js": sumTest("adding zero changes nothing", "equal(sum(5, 0), 5)"),
};

/** Quicker than the detected `npm test`, for tests that are not about detection. */
export const CHECKS = ["node --test"];

export const FIXED_SUM = "module.exports = (a, b) => a + b;\n";
export const FIX = edit("sum.js", "a - b", "a + b");
export const NEW_TEST = write("test/add.test.js", sumTest("adds", "equal(sum(2, 3), 5)"));
export const FIX_WITH_TEST: ScriptedReply = calls(FIX, NEW_TEST);
