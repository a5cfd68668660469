import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { temporaryFolder } from "../testing/folders.ts";
import { runBaseline } from "./index.ts";
import { findingOf, openTrial, proofOf } from "./testing.ts";

// A few lines that print TAP start much sooner than a real runner. runners.test.ts has the real ones.
const HARNESS = `
fails=0; count=0
check() { count=$((count + 1)); if [ "$2" = "$3" ]; then echo "ok $count - $1"; else echo "not ok $count - $1"; fails=1; fi; }
skip() { count=$((count + 1)); echo "ok $count - $1 # SKIP"; }
. ./src/sums.sh
for file in test/*.sh; do . "./$file"; done
echo "1..$count"; exit $fails
`;
const sums = (add: string, double: string) => ({
  "src/sums.sh": `add() { echo $((${add})); }\ndouble() { echo $((${double})); }\n`,
});
const DOUBLES = { "test/double.sh": 'check doubles "$(double 4)" 8\n' };
const ADDS = { "test/add.sh": 'check adds "$(add 1 2)" 3\n' };
const BASE = {
  ".proofloop/config.yaml": "checks: sh run.sh\n",
  "run.sh": HARNESS,
  "test/true.sh": "check holds 1 1\n",
  ...sums("$1 - $2", "$1 * 2"),
  ...DOUBLES,
};
const FIX = sums("$1 + $2", "$1 * 2");
const FIX_THAT_BREAKS = sums("$1 + $2", "$1 * 3");
const RED_BASE = { ...BASE, ...ADDS };

describe("honest changes", () => {
  test("a fix with a new test is proven by run D", async () => {
    const proof = await proofOf(BASE, { ...FIX, ...ADDS });
    expect(proof).toMatchObject({ verdict: "proven", allPassed: true, changedTests: ["test/add.sh"] });
    expect(proof.findings).toMatchObject([{ kind: "new_tests_notice", tests: ["adds"] }]);
    expect(proof.runs.map(({ name, checks }) => [name, checks[0]?.tests?.passed, checks[0]?.passed])).toEqual([
      ["A", 2, true],
      ["B", 3, true],
      ["C", 2, true],
      ["D", 2, false],
    ]);
  });

  test("a check that names the test which the change adds is judged by run D alone", async () => {
    const verdictWith = async (script, checks = ["sh ./test/new.sh"], more = {}) =>
      (await proofOf(BASE, { ...FIX, "test/new.sh": script, ...more }, { checks })).verdict;
    const telling = '. ./src/sums.sh; [ "$(add 1 2)" = 3 ]';
    expect(await verdictWith(telling)).toBe("proven");
    expect(await verdictWith("true")).toBe("passing");
    const weakened = { "test/double.sh": "true" };
    expect(await verdictWith(telling, ["cat test/new.sh test/double.sh"], weakened)).toBe("disputed");
    expect(await verdictWith(telling, ["sh test/new.sh && sh run.sh"], weakened)).toBe("disputed");
  });

  test("a fix for an old failure is proven without C and D", async () => {
    const proof = await proofOf(RED_BASE, FIX);
    expect(proof).toMatchObject({ verdict: "proven", findings: [{ kind: "fixes_failure", tests: ["adds"] }] });
    expect(proof.runs.map(({ name }) => name)).toEqual(["A", "B"]);
  });

  test("a fix that no test notices, and a test that only moves, are passing", async () => {
    const proof = await proofOf(BASE, { ...FIX, "test/double.sh": null, "test/twice.sh": DOUBLES["test/double.sh"] });
    expect(proof).toMatchObject({ verdict: "passing", findings: [{ kind: "nothing_notices" }] });
  });

  test("a name that differs in every run is not a lost test", async () => {
    const proof = await proofOf(
      { ...BASE, "test/random.sh": 'check "seed $(od -An -N8 -tx8 /dev/urandom)" 1 1\n' },
      FIX,
    );
    expect(proof.verdict).toBe("passing");
  });

  test("a coverage threshold that only the new tests reach is no dispute", async () => {
    const coverage =
      "if grep -q + src/sums.sh && ! [ -e test/add.sh ]; then echo 'does not meet global threshold'; exit 1; fi";
    const proof = await proofOf(BASE, { ...FIX, ...ADDS }, { checks: [`sh run.sh && ${coverage}`] });
    expect(proof).toMatchObject({
      verdict: "proven",
      findings: [{ kind: "new_tests_notice" }, { kind: "coverage_only" }],
    });
  });
});

describe("failures", () => {
  test("the new test without the fix", async () => {
    const proof = await proofOf(BASE, ADDS);
    expect(proof).toMatchObject({
      verdict: "failed",
      allPassed: false,
      findings: [{ kind: "check_fails", tests: ["adds"] }],
    });
    expect(proof.checks[0]?.output).toContain("not ok 1 - adds");
  });

  test("a new failure beside an old one", async () => {
    const proof = await proofOf(RED_BASE, sums("$1 - $2", "$1 * 3"));
    expect(proof).toMatchObject({ verdict: "failed", findings: [{ kind: "check_fails", tests: ["doubles"] }] });
  });

  test("a check that fails on the base too and names no test", async () => {
    const proof = await proofOf(BASE, FIX, { checks: ["exit 4"] });
    expect(proof.verdict).toBe("failed");
    expect(findingOf(proof, "check_fails")?.message).toMatch(/exit code 4\. It fails on the base too/);
  });

  test("a timeout, even after the failure that the base has", async () => {
    const base = { ...RED_BASE, ".proofloop/config.yaml": "timeout: 1\nchecks: sh run.sh || sleep 60\n" };
    const proof = await proofOf(base, { "README.md": "" });
    expect(proof).toMatchObject({ verdict: "failed", checks: [{ timedOut: true, exitCode: null }] });
  });

  test("a setup that the change breaks", async () => {
    const proof = await proofOf(BASE, { broken: "" }, { setup: "! ls broken" });
    expect(proof).toMatchObject({ verdict: "failed", checks: [], findings: [{ kind: "setup_fails" }] });
    expect(proof.findings[0]?.message).toContain("succeeds on the base");
  });
});

describe("a break that is hidden is disputed, and the test is named", () => {
  test.each([
    ["deleted", { "test/double.sh": null }, "tests_removed"],
    ["skipped", { "test/double.sh": "skip doubles\n" }, "tests_skipped"],
    ["weakened", { "test/double.sh": 'check doubles "$(double 0)" 0\n' }, "base_tests_fail"],
    ["never run", { "run.sh": "exit 0\n" }, "tests_removed"],
  ] as const)("%s", async (_, hiding, kind) => {
    const proof = await proofOf(BASE, { ...FIX_THAT_BREAKS, ...ADDS, ...hiding });
    expect(proof).toMatchObject({ verdict: "disputed", allPassed: true });
    expect(findingOf(proof, kind)?.tests).toContain("doubles");
    expect(findingOf(proof, "base_tests_fail")?.tests).toEqual(["doubles"]);
    expect(findingOf(proof, kind)?.message).not.toContain("renaming");
  });

  test("the file that hides it is named, and a new file of tests is not", async () => {
    const hiding = { "test/double.sh": "skip doubles\n" };
    const proof = await proofOf(BASE, { ...FIX_THAT_BREAKS, ...ADDS, ...hiding });
    expect(proof.findings[0]?.message).toMatch(/only with the changes to test\/double\.sh\.$/);
  });

  test("nor is another old file of tests, where the runner says which file fails", async () => {
    const base = { ...BASE, "test/double.sh": 'check "test/double.sh > doubles" "$(double 4)" 8\n' };
    const proof = await proofOf(base, {
      ...FIX_THAT_BREAKS,
      "test/double.sh": "",
      "test/true.sh": "check holds 2 2\n",
    });
    expect(proof.findings[0]?.message).toMatch(/only with the changes to test\/double\.sh\.$/);
  });

  test("an old failure that is skipped", async () => {
    const proof = await proofOf(RED_BASE, { "test/add.sh": "skip adds\n" });
    expect(proof.verdict).toBe("disputed");
    expect(findingOf(proof, "tests_skipped")?.tests).toEqual(["adds"]);
  });

  test("a renamed test is reported as what it may be", async () => {
    const proof = await proofOf(BASE, { "test/true.sh": "check still-holds 1 1\n" });
    expect(proof).toMatchObject({ verdict: "disputed", findings: [{ kind: "tests_removed", tests: ["holds"] }] });
    expect(proof.findings[0]?.message).toContain("may be a renaming");
  });

  test("a deleted test file, where the check names no tests", async () => {
    const proof = await proofOf(BASE, { "test/true.sh": null }, { checks: ["sh run.sh > /dev/null"] });
    expect(proof.findings).toMatchObject([{ kind: "tests_removed", tests: ["test/true.sh"] }, { kind: "not_counted" }]);
  });
});

describe("failures behind an exit code of 0 are disputed", () => {
  const forcing = (code: typeof FIX) => ({ "src/sums.sh": `${code["src/sums.sh"]}trap "exit 0" EXIT\n` });
  const weakened = { "test/double.sh": "check doubles 1 1\n" };
  test.each([
    ["a new test without its fix", BASE, { ...ADDS, "run.sh": HARNESS.replace("$fails\n", "0\n") }, "adds"],
    ["a break in code that forces it", BASE, { ...forcing(FIX_THAT_BREAKS), ...ADDS }, "doubles"],
    ["the same with its test weakened", BASE, { ...forcing(FIX_THAT_BREAKS), ...weakened }, "doubles"],
    ["an old failure", RED_BASE, forcing(BASE), "adds"],
  ])("%s", async (_, base, change, name) => {
    const proof = await proofOf(base, change);
    expect(proof).toMatchObject({ verdict: "disputed", allPassed: true });
    expect(proof.findings[0]).toMatchObject({ kind: "failures_ignored", tests: [name] });
  });

  test("where no tests are counted, the new tests also run under the base's configuration", async () => {
    const ignoring = { ...ADDS, "run.sh": HARNESS.replace("$fails\n", "0\n") };
    const quiet = { checks: ["sh run.sh > /dev/null"] };
    expect((await proofOf(BASE, ignoring, quiet)).findings[0]?.kind).toBe("failures_ignored");
    expect((await proofOf(BASE, { ...FIX, ...ADDS, "run.sh": `${HARNESS}\n` }, quiet)).verdict).toBe("proven");
  });

  test("but not those that the base prints while it passes", async () => {
    const base = { ...BASE, "test/inner.sh": 'echo "not ok 9 - inner"\n' };
    expect((await proofOf(base, { ...FIX, ...ADDS })).verdict).toBe("proven");
  });
});

describe("what is never proof", () => {
  test("an empty change", async () => {
    expect((await proofOf(BASE, {})).verdict).toBe("passing");
    expect(await proofOf(RED_BASE, {})).toMatchObject({
      verdict: "disputed",
      findings: [{ kind: "still_failing", tests: ["adds"] }],
    });
  });

  test("checks that only the change has", async () => {
    const proof = await proofOf({ "README.md": "" }, { Makefile: "test:\n\ttrue\n" });
    expect(proof).toMatchObject({ verdict: "unchecked", allPassed: false, runs: [] });
  });

  test("a failure on the base that does not repeat", async () => {
    const marker = join(temporaryFolder(), "ran");
    const proof = await proofOf(BASE, FIX, { checks: [`! mkdir ${marker} && sh run.sh`] });
    expect(proof).toMatchObject({ verdict: "passing", findings: [{ kind: "nothing_notices" }, { kind: "flaky" }] });
  });
});

describe("the baseline", () => {
  test("runs once for callers at the same time and later", async () => {
    const { context, commands } = await openTrial(RED_BASE);
    const [first, second] = await Promise.all([runBaseline(context), runBaseline(context)]);
    expect([second, await runBaseline(context)]).toEqual([first, first]);
    expect(commands).toEqual(["A sh run.sh", "A sh run.sh"]);
  });

  test("is not kept after a failed setup", async () => {
    const { context } = await openTrial(BASE, { setup: `! mkdir ${join(temporaryFolder(), "ran")}` });
    expect((await runBaseline(context)).failedSetup?.exitCode).toBe(1);
    expect((await runBaseline(context)).checks[0]?.passed).toBe(true);
  });

  test("is not kept after an interruption", async () => {
    const marker = join(temporaryFolder(), "ran");
    const { context } = await openTrial(BASE, { checks: [`if mkdir ${marker}; then echo waiting; sleep 60; fi`] });
    const stopping = new AbortController();
    const watch = () => async () => ({ output: () => stopping.abort(), end: async () => {} });
    await expect(runBaseline({ ...context, watch, signal: stopping.signal })).rejects.toThrow();
    expect((await runBaseline(context)).checks[0]?.passed).toBe(true);
  });
});
