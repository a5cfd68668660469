import { expect, test } from "vitest";
import { coverageIn } from "./coverage.ts";

const GO_PACKAGES = `PASS
coverage: 66.7% of statements
ok  \tx/a\t0.018s\tcoverage: 66.7% of statements
PASS
coverage: 100.0% of statements
ok  \tx/b\t0.026s\tcoverage: 100.0% of statements
?   \tx/c\t[no test files]
`;

const JEST = `File      | % Stmts | % Branch | % Funcs | % Lines | Uncovered Line #s 
----------|---------|----------|---------|---------|-------------------
All files |      50 |       50 |      50 |      60 |                   
 m.js     |      50 |       50 |      50 |      55 | 5-6               
`;

test.each([
  [
    "node --test",
    "# m.js       |  71.43 |    66.67 |   50.00 | 5-6\n# all files  |  75.00 |    80.00 |   66.67 |\n",
    0.75,
  ],
  ["node --test with the spec reporter", "ℹ all files  |  75.00 |    80.00 |   66.67 |\nℹ -----\n", 0.75],
  ["istanbul's table", JEST, 0.6],
  ["the same through a terminal", JEST.replaceAll("\n", "\r\n"), 0.6],
  ["istanbul's summary", "Statements   : 50% ( 5/10 )\nLines        : 71.42% ( 5/7 )\n", 0.7142],
  ["pytest-cov", "m.py        4      2    50%\n-----\nTOTAL       4      1    75%\n1 passed in 0.16s\n", 0.75],
  ["pytest-cov with branches", "TOTAL       4      1      2      1  66.67%\n", 0.6667],
  ["go test, by its least covered package", GO_PACKAGES, 0.667],
  ["go tool cover", `${GO_PACKAGES}x/a/m.go:2:\tA\t\t66.7%\ntotal:\t\t(statements)\t83.3%\n`, 0.833],
  ["a share that division would round down", "Lines        : 57.3% ( 573/1000 )", 0.573],
  ["none at all", "TOTAL       4      4     0%", 0],
])("reads %s", (_, output, coverage) => {
  expect(coverageIn([output])).toBe(coverage);
});

test("the lowest of several reports counts, so a test can't print itself a better one", () => {
  expect(coverageIn([`# all files | 100.00 | 100.00 | 100.00 |\n${JEST}`, "no report", GO_PACKAGES])).toBe(0.6);
});

test.each([
  ["no report", "# pass 3\nAll files are formatted\n"],
  ["a report on nothing", "Lines        : Unknown% ( 0/0 )"],
  ["packages of which some were cut", `${GO_PACKAGES}\n[9000 characters cut]\n${GO_PACKAGES}`],
])("%s measures nothing", (_, output) => {
  expect(coverageIn([output])).toBeUndefined();
});
