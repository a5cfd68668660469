import { expect, test } from "vitest";
import { conditionFault, judgeCondition } from "./conditions.ts";

const FACTS = { files_modified: 4, todo_count: 0, lines_added: 10, coverage: 0.5 };

test.each([
  ["files_modified <= 5", "files_modified <= 3"],
  ["todo_count == 0", "todo_count != 0"],
  ["0 == todo_count", "1 == todo_count"],
  ["coverage >= 0.5", "coverage >= 1"],
  ["coverage != 1", "coverage == 1"],
  ["coverage * 100 >= 50", "100 * coverage > 50"],
  ["lines_added / files_modified == 2.5", "lines_added / 4 == 2"],
  ["10 - files_modified == 6", "files_modified - 10 == 6"],
  ["files_modified in [3, 4]", "files_modified in [1, 2]"],
])("%s holds and %s does not, whole numbers and fractions alike", (holding, broken) => {
  expect([holding, broken].map(conditionFault)).toEqual([null, null]);
  expect([holding, broken].map((condition) => judgeCondition(condition, FACTS))).toEqual([true, false]);
});

test.each([
  ["files_changed <= 5", "Unknown variable: files_changed. The facts are files_modified,"],
  ["files_modified", "must be true or false"],
  ["todo_count = 0", "is not a CEL condition"],
  ["todo_count == 0 and coverage > 0", "with ==, !=, && and ||"],
  ["todo_count == '0'", "is not a CEL condition"],
  ["coverage >= 80", "Write 80% as 0.8"],
  ["true", "uses no fact"],
  ["[1, 2].all(x, x < files_modified)", "may call no method"],
  [`${"(".repeat(400)}todo_count == 0${")".repeat(400)}`, "maxDepth"],
])("%s is refused", (condition, fault) => {
  expect(conditionFault(condition)).toContain(fault);
});

test.each([
  ["tests_failed == 0", null],
  ["!(tests_failed > 0)", null],
  ["files_modified == 0 || tests_passed > 0", null],
  ["files_modified == 4 || tests_passed > 0", true],
])("without a count of tests, %s is %s", (condition, verdict) => {
  expect(judgeCondition(condition, FACTS)).toBe(verdict);
});
