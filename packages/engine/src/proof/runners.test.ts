import { spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { firstFailureIn } from "../protocol/index.ts";
import { assetPath } from "../support/assets.ts";
import { temporaryFolder } from "../testing/folders.ts";
import { needs } from "../testing/needs.ts";
import { runBaseline } from "./index.ts";
import { findingOf, openTrial, proofOf, type TrialOverrides } from "./testing.ts";

const works = (line: string) => spawnSync("sh", ["-c", line]).status === 0;
const PYTHON = ["/usr/bin/python3", "python3"].find((python) => works(`${python} -m pytest --version`));
const script = (line: string) => ({ "package.json": JSON.stringify({ type: "module", scripts: { test: line } }) });

/** Each project below has a test that passes, one that fails and one that is skipped. */
async function expectNamed(files: Record<string, string>, failing: string, overrides?: TrialOverrides) {
  const { context } = await openTrial(files, overrides);
  const [check] = (await runBaseline(context)).checks;
  expect(check, check?.output).toMatchObject({ tests: { passed: 1, failed: 1, skipped: 1 }, failing: [failing] });
  expect(check?.output).toMatch(/adds/i);
  const start = firstFailureIn(check.output);
  expect(start).toBeGreaterThanOrEqual(0);
  expect(check.output.slice(start)).toContain("the reason");
}

const SUITE = `describe("sums", () => {
  it("adds", () => {});
  it("breaks", () => { throw new Error("the reason"); });
  it.skip("later", () => {});
});`;

test.for(["tap", "spec"])("node:test with its %s reporter", async (reporter) => {
  const files = { "a.test.mjs": `import { describe, it } from "node:test";\n${SUITE}` };
  await expectNamed(files, "sums > breaks", { checks: [`node --test --test-reporter=${reporter}`] });
});

test("Vitest behind npm test", async () => {
  const files = { ...script(`${assetPath("node_modules/.bin/vitest")} --globals`), "a.test.js": SUITE };
  await expectNamed(files, "a.test.js > sums > breaks");
});

const UNITTEST = `import unittest
class Sums(unittest.TestCase):
    def test_adds(self):
        print("noise")
    def test_breaks(self):
        """Has a docstring."""
        self.fail("the reason")
    @unittest.skip("not here")
    def test_later(self):
        pass
`;

test("a quiet unittest behind make test", async (context) => {
  needs(context, "Python and make", works("python3 -V && make -v"));
  const files = { Makefile: "test:\n\tpython3 -m unittest\n", "test_a.py": UNITTEST };
  await expectNamed(files, "test_a > Sums.test_breaks", { checks: ["make test"] });
});

test("a quiet pytest", async (context) => {
  needs(context, "pytest", PYTHON !== undefined);
  await expectNamed({ "test_a.py": UNITTEST }, "test_a.py > Sums::test_breaks", {
    checks: [`${PYTHON} -m pytest -q -s`],
  });
});

test("go test", async (context) => {
  needs(context, "Go", works("go version"));
  const tests = `package sums
import "testing"
func TestAdds(t *testing.T) {}
func TestGroup(t *testing.T) { t.Run("breaks", func(t *testing.T) { t.Fatal("the reason") }) }
func TestLater(t *testing.T) { t.Skip() }
`;
  const config = `env: { CGO_ENABLED: 0, GOCACHE: ${temporaryFolder()} }`;
  await expectNamed(
    { "go.mod": "module sums\n", "a_test.go": tests, ".proofloop/config.yaml": config },
    "sums > TestGroup/breaks",
  );
});

test("cargo test sees an ignored test, and says that tests inside the code are not separable", async (context) => {
  needs(context, "Rust", works("cargo -V"));
  const library = (attribute: string) => ({
    "src/lib.rs": `#[cfg(test)]\nmod tests { #[test] ${attribute} fn adds() {} }\n`,
  });
  const base = {
    "Cargo.toml": '[package]\nname = "sums"\nversion = "0.1.0"\n[lib]\ndoctest = false\n',
    ".proofloop/config.yaml": `env: { RUSTUP_HOME: ${process.env.RUSTUP_HOME ?? join(homedir(), ".rustup")} }`,
    ...library(""),
  };
  expect(await proofOf(base, library("#[ignore]"))).toMatchObject({
    verdict: "disputed",
    findings: [{ kind: "tests_skipped", tests: ["tests::adds"] }, { kind: "not_separable" }],
  });
});

test("a new test that fails on the base only by its import is labelled", async () => {
  const change = { "sums.mjs": "export const add = 1;", "a.test.mjs": 'import { add } from "./sums.mjs";' };
  const proof = await proofOf({ "sums.mjs": "" }, change, { checks: ["node --test"] });
  expect(proof.verdict).toBe("proven");
  expect(findingOf(proof, "import_failure_only")?.tests).toEqual(["a.test.mjs"]);
});
