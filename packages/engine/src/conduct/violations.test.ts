import { expect, test } from "vitest";
import type { CheckResult, FileVersion, Protocol } from "../protocol/index.ts";
import { memoryBlobs } from "../support/memory.ts";
import type { Change } from "./facts.ts";
import { violationsOf, withoutSizeLimits } from "./index.ts";

type Sides = Record<string, [before: string | null, after: string | null]>;

async function changeOf(files: Sides, checks: Partial<CheckResult>[] = []): Promise<Change> {
  const blobs = memoryBlobs();
  const version = async (text: string | null): Promise<FileVersion | null> =>
    text === null ? null : { blob: await blobs.put(Buffer.from(text)), mode: "100644" };
  const steps = await Promise.all(
    Object.entries(files).map(async ([path, [was, is]]) => ({
      path,
      before: await version(was),
      after: await version(is),
    })),
  );
  const plain = {
    command: "test",
    passed: true,
    exitCode: 0,
    output: "",
    timedOut: false,
    flaky: false,
    durationMs: 1,
  };
  return {
    steps,
    blobs,
    tokensUsed: 1234,
    checks: checks.map((check) => ({ ...plain, tests: null, failing: [], ...check })),
  };
}

function demanding(...conditions: string[]): Protocol[] {
  const constraints = conditions.map((condition) => ({ name: condition, condition, severity: "hard" as const }));
  return [{ name: "house", version: "1", constraints, triggers: [] }];
}

async function measured(fact: string, change: Change): Promise<string | undefined> {
  const [violation] = await violationsOf(demanding(`${fact} < 0`), change);
  return / is (\S+)\.$/.exec(violation?.message ?? "")?.[1];
}

test("measures each fact", async () => {
  const files: Sides = {
    a: ["1\n2\n3\n", "1\ntwo\n3\n4\n"],
    b: [null, "1\n"],
    c: ["1\n", null],
    image: [null, "\0\nTODO\n"],
  };
  const change = await changeOf(files, [
    { tests: { passed: 3, failed: 1, skipped: 9 }, output: "TOTAL  4  1  75%" },
    { tests: { passed: 2, failed: 0, skipped: 0 } },
    {},
  ]);
  const facts = {
    files_modified: 4,
    lines_added: 3,
    lines_removed: 2,
    todo_count: 0,
    tests_passed: 5,
    tests_failed: 1,
    coverage: 0.75,
    tokens_used: 1234,
  };
  for (const [fact, value] of Object.entries(facts)) expect(await measured(fact, change), fact).toBe(`${value}`);
});

test.each<[string, Sides, number]>([
  ["new ones", { a: ["// TODO: old\n", "// TODO: old\n// TODO: old\n# FIXME(a) XXX\n--TODO\n"] }, 4],
  ["one in place of another", { a: ["// TODO: old\n", "// TODO: new\n"] }, 1],
  ["one that moved", { a: ["x(); // TODO: old\r\n", null], b: [null, "  y(); // TODO: old\n"] }, 0],
  ["lookalikes", { a: [null, "todo TODOS MY_TODO Status.TODO XXX-XXX-XXXX"] }, 0],
])("counts the markers that a change adds: %s", async (_, files, count) => {
  expect(await measured("todo_count", await changeOf(files))).toBe(`${count}`);
});

test("a violation gives the condition, the values and the protocol's own words", async () => {
  const constraint = {
    name: "small",
    condition: "files_modified + lines_added < 2",
    severity: "soft",
    message: "Split it",
  } as const;
  const protocols = [
    ...demanding("files_modified == 1"),
    { name: "kind", version: "1", constraints: [constraint], triggers: [] },
  ];
  expect(await violationsOf(protocols, await changeOf({ a: [null, "1\n2\n"] }))).toEqual([
    {
      protocol: "kind",
      constraint: "small",
      severity: "soft",
      message:
        "The protocol kind asks for `files_modified + lines_added < 2`, but files_modified is 1 and lines_added is 2. Split it.",
    },
  ]);
});

test("what can't be measured is a violation that says how to measure it", async () => {
  const violations = await violationsOf(demanding("coverage >= 0", "tests_failed == 0"), await changeOf({}, [{}]));
  expect(violations.map(({ message }) => message)).toEqual([
    expect.stringMatching(/coverage could not be measured\..*pytest --cov/),
    expect.stringMatching(/tests_failed could not be measured\. No check reported its tests/),
  ]);
});

test("no file is read for facts that need none", async () => {
  const change = { ...(await changeOf({ a: ["1", "2"] })), blobs: memoryBlobs() };
  expect(await violationsOf(demanding("files_modified == 1"), change)).toEqual([]);
  await expect(violationsOf(demanding("todo_count == 0"), change)).rejects.toThrow("is missing");
});

test("a swarm's whole is held to no constraint that uses a size", () => {
  const sizes = ["files_modified < 5", "lines_added < 5", "lines_removed < 5", "tokens_used < 5 || coverage > 0.5"];
  const others = ["todo_count == 0", "coverage > 0.5", "tests_passed > 0"];
  expect(withoutSizeLimits(demanding(...sizes, ...others))).toEqual(demanding(...others));
});
