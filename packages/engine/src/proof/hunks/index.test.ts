import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type HunkReport, hunkPlace, Problem } from "../../protocol/index.ts";
import { temporaryFolder } from "../../testing/folders.ts";
import { needs } from "../../testing/needs.ts";
import { openChange } from "../testing.ts";
import { tryEachHunk } from "./index.ts";

const works = (line: string) => spawnSync("sh", ["-c", line]).status === 0;
const PYTHON = ["/usr/bin/python3", "python3"].find((python) => works(`${python} -m pytest --version`));

async function tryChange({ context, checkpoint }, options = {}) {
  const records: HunkReport[] = [];
  const faults: unknown[] = [];
  await tryEachHunk(
    {
      project: async () => context.project,
      seconds: 600,
      earlier: [],
      record: async (news) => void records.push(news),
      onFault: (error) => faults.push(error),
      signal: context.signal,
      ...options,
    },
    checkpoint,
  );
  expect(records.map(({ done }) => done)).toEqual([...records.slice(1).map(() => false), true]);
  const byPlace = Object.fromEntries(records.flatMap(({ trials }) => trials).map((trial) => [hunkPlace(trial), trial]));
  const trials = Object.values(byPlace);
  return { records, faults, byPlace, trials, outcomes: trials.map(({ outcome }) => outcome) };
}
const trialsOf = async (...change: Parameters<typeof openChange>) => tryChange(await openChange(...change));
const apart = (...lines: string[]) => `${lines.join("\n\n")}\n`;

test("node:test: a failed assertion, a failed build, a hunk that nothing notices and a comment", async () => {
  const { byPlace, records } = await trialsOf(
    {
      "sums.mjs": apart("export const add = (a, b) => a - b;", "const two = 2;", "export const half = 0.4;", "// Old."),
    },
    {
      "sums.mjs": apart(
        "export const add = (a, b) => a + b;",
        "export const two = 2;",
        "export const half = 0.5;",
        "// New.",
      ),
      "a.test.mjs": `import { test } from "node:test"; import { equal } from "node:assert"; import { add, two } from "./sums.mjs";
        test("adds", () => equal(add(two, 1), 3));`,
    },
    { checks: ["node --test"] },
  );
  expect(byPlace).toMatchObject({
    "sums.mjs:1": { outcome: "defended", tests: ["adds"], output: expect.stringContaining("1 == 3") },
    "sums.mjs:3": { outcome: "breaks_build", tests: [], output: expect.stringContaining("SyntaxError") },
    "sums.mjs:5": { outcome: "unnoticed", message: "No test fails without this hunk." },
    "sums.mjs:7": { outcome: "not_tried", cosmetic: true },
  });
  expect(records.map(({ trials }) => trials.length)).toEqual([4, 1, 1, 1, 0]);
});

test("pytest: edits of the same size get past its bytecode, and a missing name is no defence", async (context) => {
  needs(context, "pytest", PYTHON !== undefined);
  const { trials } = await trialsOf(
    { "sums.py": apart("def add(a, b): return a - b", "TOO = 2") },
    {
      "sums.py": apart("def add(a, b): return a + b", "TWO = 2"),
      "test_sums.py": "from sums import add, TWO\ndef test_adds(): assert add(TWO, 1) == 3\n",
    },
    { setup: "", checks: [`PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 ${PYTHON} -m pytest`] },
  );
  expect(trials).toMatchObject([
    { outcome: "defended", tests: ["test_sums.py > test_adds"] },
    { outcome: "breaks_build" },
  ]);
});

const ONE = [{ "value.txt": "old\n" }, { "value.txt": "new\n" }] as const;
const HOLDS = "grep -q new value.txt";

test.for([
  ["a copy that the setup builds", { setup: "cp value.txt built", checks: ["grep -q new built"] }, "defended"],
  [
    "a copy that the check builds once",
    { checks: ["[ -e built ] || cp value.txt built; grep -q new built"] },
    "defended",
  ],
  ["a check that passes once in a workspace", { checks: ["mkdir leftover"] }, "unnoticed"],
  ["a linter beside tests that pass", { checks: [`${HOLDS} # lint`, "true"] }, "breaks_build"],
  [
    "a linter that keeps the tests from running",
    { checks: [`${HOLDS} && printf 'ok 1 - a\\n1..1\\n'`] },
    "breaks_build",
  ],
  [
    "a test that fails behind a linter",
    { checks: [`${HOLDS} # lint`, `${HOLDS} || ! printf 'not ok 1 - a\\n1..1\\n'`] },
    "defended",
  ],
  ["a failure that happens once", { checks: [`${HOLDS} || [ -e once ] || ! touch once`] }, "flaky"],
  ["other tests that fail each time", { checks: [`${HOLDS} || ! printf 'not ok 1 - %s\\n1..1\\n' $$`] }, "flaky"],
  ["a whole change that no longer passes", { checks: ["false"] }, "not_tried"],
] as const)("%s", async ([, settings, outcome]) => {
  expect((await trialsOf(...ONE, settings)).outcomes).toEqual([outcome]);
});

test("checks that break for good in mid-trial defend nothing", async () => {
  const mark = join(temporaryFolder(), "broken");
  const { trials } = await trialsOf(...ONE, { checks: [`${HOLDS} || touch ${mark}; ! [ -e ${mark} ]`] });
  expect(trials).toMatchObject([{ outcome: "flaky", message: expect.stringContaining("with it too") }]);
});

test("a loop that never ends without the hunk defends it", async () => {
  const base = { ...ONE[0], ".proofloop/config.yaml": `timeout: 2\nchecks: until ${HOLDS}; do sleep 0.1; done\n` };
  const { trials } = await trialsOf(base, ONE[1]);
  expect(trials).toMatchObject([{ outcome: "defended", message: expect.stringContaining("does not end within") }]);
});

test("the budget ends a trial, and a second go takes only what is left", async () => {
  const files = (word: string) => ({ "a.txt": word, "b.txt": word });
  const change = await openChange(files("old"), files("new"), { checks: ["grep -q new b.txt || sleep 100"] });
  const first = await tryChange(await openChange(files("old"), files("new"), { checks: ["sleep 100"] }), {
    seconds: 1,
  });
  expect(first.trials.map(({ message }) => message)).toEqual(
    Array(2).fill("Not tried: the budget of 1 s ended first."),
  );
  const second = await tryChange(change, { earlier: [first.trials[0], { ...first.trials[1], outcome: "defended" }] });
  expect(second.trials).toMatchObject([{ path: "a.txt", outcome: "unnoticed" }]);
  expect([...first.faults, ...second.faults]).toEqual([]);
});

test("a fault is told in the trials, but an outage and an abort are thrown", async () => {
  const change = await openChange(...ONE, { checks: ["true"] });
  const failing = (error: Error) => ({ project: () => Promise.reject(error) });
  const { trials, faults } = await tryChange(change, failing(new Error("The disk is gone.")));
  expect([trials, faults.length]).toMatchObject([[{ path: "value.txt", message: "Not tried: The disk is gone." }], 1]);
  await expect(tryChange(change, failing(new Problem("unavailable", "No database.")))).rejects.toThrow("No database.");
  await expect(tryChange(change, { signal: AbortSignal.abort() })).rejects.toThrow();
});
