import { readFileSync } from "node:fs";
import { parseSource } from "../../apps/cli/src/batch/formats.ts";
import { parseSaved } from "../../apps/cli/src/loop/saved.ts";
import { highlight } from "../../apps/web/task/output/highlight.ts";
import { markdownPieces } from "../../apps/web/ui/markdown-pieces.ts";
import { pieces } from "../../apps/worker/src/telegram/html.ts";
import { requireCron } from "../../packages/engine/src/autopilot/cron.ts";
import { readSpec } from "../../packages/engine/src/autopilot/spec-text.ts";
import { readClarifications } from "../../packages/engine/src/builder/formats/clarifications.ts";
import { readEvaluation } from "../../packages/engine/src/builder/formats/evaluation.ts";
import { readTests as readSkillTests } from "../../packages/engine/src/builder/formats/records.ts";
import { readSections } from "../../packages/engine/src/builder/formats/sections.ts";
import { skillFaults } from "../../packages/engine/src/builder/formats/skill-rules.ts";
import { conditionFault } from "../../packages/engine/src/conduct/conditions.ts";
import { coverageIn } from "../../packages/engine/src/conduct/coverage.ts";
import { splitFrontMatter } from "../../packages/engine/src/context/authored/front-matter.ts";
import { mentionedPaths, modulesIn } from "../../packages/engine/src/context/relevance/mentions.ts";
import { parseQuery } from "../../packages/engine/src/context/relevance/query.ts";
import { matcherOf } from "../../packages/engine/src/context/rules/globs.ts";
import { withImports } from "../../packages/engine/src/context/rules/imports.ts";
import type { FileStep } from "../../packages/engine/src/core/checkpoints.ts";
import { titleOf } from "../../packages/engine/src/core/title.ts";
import { siteOf } from "../../packages/engine/src/github/site.ts";
import { readLoopTeam } from "../../packages/engine/src/loop/team-file.ts";
import { readConfigFile } from "../../packages/engine/src/mcp/config-file.ts";
import { defineServer } from "../../packages/engine/src/mcp/definition.ts";
import { createDenyList } from "../../packages/engine/src/policy/deny-list.ts";
import { findDestructive } from "../../packages/engine/src/policy/destructive.ts";
import { readConfig } from "../../packages/engine/src/proof/config.ts";
import { detect } from "../../packages/engine/src/proof/detect/index.ts";
import { differCosmetically } from "../../packages/engine/src/proof/hunks/cosmetic.ts";
import { inlineTestLines } from "../../packages/engine/src/proof/hunks/inline-tests.ts";
import { blendManifest } from "../../packages/engine/src/proof/manifests.ts";
import { traceChecks } from "../../packages/engine/src/proof/named-files.ts";
import { readTests } from "../../packages/engine/src/proof/runners/index.ts";
import { symptomOf } from "../../packages/engine/src/proof/symptoms.ts";
import { memoryTree } from "../../packages/engine/src/proof/testing.ts";
import { textReader } from "../../packages/engine/src/proof/text.ts";
import { CronLine, firstFailureIn, parseInput, WorkflowFile } from "../../packages/engine/src/protocol/index.ts";
import { readPlan } from "../../packages/engine/src/saved/plan.ts";
import { readProtocol } from "../../packages/engine/src/saved/protocol-file.ts";
import { readTeam } from "../../packages/engine/src/saved/team.ts";
import { parseSkill } from "../../packages/engine/src/skills/skill-file.ts";
import { assetPath } from "../../packages/engine/src/support/assets.ts";
import { isSoundPattern } from "../../packages/engine/src/support/gitignore.ts";
import { memoryBlobs } from "../../packages/engine/src/support/memory.ts";
import { parseYaml } from "../../packages/engine/src/support/yaml-file.ts";
import { clashesBetween } from "../../packages/engine/src/swarm/dependencies.ts";
import { findElision } from "../../packages/engine/src/tools/elision.ts";
import { nearestBlock } from "../../packages/engine/src/tools/nearest.ts";
import { findMatches, rewrite } from "../../packages/engine/src/tools/splice.ts";
import { splitHunks } from "../../packages/engine/src/workspace/hunks.ts";
import { parseOrigin, parseRevision } from "../../packages/engine/src/workspace/origin.ts";
import { SNAPSHOT } from "../doors/loops.ts";

/** A reader of text that a person, a model or a program wrote, with a valid sample for the fuzzer to spoil. */
interface Parser {
  sample: string;
  read(text: string): unknown;
}

const shipped = (path: string): string => readFileSync(assetPath("prompts", path), "utf8");
const saved = (text: string): Parameters<typeof readPlan>[0] => ({ name: "a", label: "a.yaml", text });

function testOutput(sample: string): Parser {
  return {
    sample,
    read: (text) => [symptomOf(text, readTests(text)), firstFailureIn(text), highlight(text, { startsLine: true })],
  };
}

function manifest(path: string, sample: string): Parser {
  return {
    sample,
    async read(text) {
      const tree = memoryTree({ [path]: text, "test_a.py": "" });
      await traceChecks(["make test", "npm test"], textReader(tree));
      return [await detect(tree), blendManifest(path, { code: text, checks: sample })];
    },
  };
}

function source(path: string, sample: string): Parser {
  return {
    sample,
    read(text) {
      const [before, after] = [Buffer.from(sample), Buffer.from(text)];
      const [old, lines] = [sample.split("\n"), text.split("\n")];
      return [
        [differCosmetically(path, before, after), inlineTestLines(path, lines), splitHunks(before, after)],
        [findElision(old, lines), nearestBlock(old, lines), rewrite(before, text)],
        findMatches(after, sample.slice(0, 12), { limit: 100, overlap: true }),
      ];
    },
  };
}

function dependencies(path: string, sample: string): Parser {
  return {
    sample,
    async read(text) {
      const blobs = memoryBlobs();
      const written = async (content: string): Promise<FileStep[]> => [
        { path, before: null, after: { blob: await blobs.put(Buffer.from(content)), mode: "100644" } },
      ];
      return clashesBetween({ ours: await written(text), theirs: await written(sample) }, blobs);
    },
  };
}

const SURROUNDINGS = { isOperators: false, projectEnv: {}, workerEnv: {} };

const SKILL = `---
name: dates
description: "Reads dates" # why
metadata:
  tags: "a, b"
---
# Dates

See [more](references/a.md) and \`references/b.md\`.
`;

export const PARSERS: Record<string, Parser> = {
  TAP: testOutput(
    "TAP version 13\n# Subtest: a\n    not ok 1 - b # time=1ms\n      ---\n      ...\nok 1 - a # SKIP\n1..1\n# pass  1\n",
  ),
  "node:test": testOutput("▶ a\n  ✔ b (1.2ms) # note\n✖ c (1ms)\nℹ tests 2\nℹ pass 1\n✖ failing tests:\n"),
  Vitest: testOutput(" ✓ a.test.js > b 3ms (retry x1)\n FAIL  c.test.js [ c ]\n      Tests  1 passed (1)\n"),
  Jest: testOutput("FAIL a.js (1.2 s)\n  a\n    ✕ b (3 ms)\n\n  ● a › b\nTests:       1 failed, 1 total\n"),
  Mocha: testOutput("  a\n    ✔ b (3ms)\n    1) c\n\n  1 passing (4ms)\n  1 failing\n"),
  pytest: testOutput(
    "a.py::b[1] PASSED (x) [ 50%]\nFAILED a.py::c[2] - no\n=== 1 failed, 1 passed in 0.1s (0:01) ===\n",
  ),
  unittest: testOutput("b (a.A.b) ... skipped 'x'\nFAIL: c (a.A)\nRan 2 tests in 0.1s\nFAILED (skipped=1)\n"),
  Go: testOutput("=== RUN   A/b\n    --- FAIL: A/b (0.00s)\nFAIL\tpkg\t0.1s\nNamed export a not found\n"),
  Cargo: testOutput("test a (line 3) ... ok\n---- a stdout ----\ntest result: ok. 1 passed; 0 failed; 0 ignored\n"),
  "a coverage threshold": testOutput("TAP version 13\nok 1 - a\nCoverage for lines does not meet global threshold\n"),
  coverage: {
    sample: "All files | 1 | 2 | 3 | 4.5 |\nTOTAL 1 2 50%\ntotal: (statements) 5%\ncoverage: 5% of statements\n",
    read: (text) => coverageIn([text]),
  },
  "a command": {
    sample: `A=b; cd "$A" && sudo -u x rm -rf {a,b}/* $(echo 'c') | sh -c "git push -f" <<E\npsql -c $'drop\\x20table t'\nE\n`,
    read: (text) => findDestructive(text, { root: "/ws", baseBranch: "main", isIgnored: async () => false }),
  },
  JavaScript: source("a.js", 'if (import.meta.vitest) {\n  /* a */ b(`c`, "d\\n"); // rest unchanged\n}\n'),
  Python: source("a.py", 'def a():\n    """b"""\n    return \'c\' # d\n'),
  Rust: source("a.rs", "#[cfg(test)]\nmod a {\n  fn b() {}\n} // c\n"),
  "package.json": manifest("package.json", '{ "scripts": { "test": "npm run a:* && node -r b.js", "a:b": "jest" } }\n'),
  "pyproject.toml": manifest("pyproject.toml", '[project]\ndependencies = ["a>=1"]\n[tool.pytest]\nb = { c = 1 }\n'),
  "setup.cfg": manifest("setup.cfg", "[tool:pytest]\naddopts = -q\n[options.extras_require]\ntest = pytest\n"),
  "Cargo.toml": manifest("Cargo.toml", "[lib]\ntest = true\n[dependencies]\n# a\n[workspace]\n"),
  Makefile: manifest("Makefile", "test lint: build\n\t@sh a.sh\nbuild:\n\tmake b\n"),
  "requirements.txt": dependencies("requirements.txt", "a[b]>=1.0 ; c\nd==2 # e\n"),
  "go.mod": dependencies("go.mod", "require a v1\nrequire (\n\tb v2 // c\n)\n"),
  "a deny list": {
    sample: "*.db\n!a/**/[b-c]?.key\n",
    read: (text) => createDenyList([], text.split("\n").filter(isSoundPattern))("a/b/c.db"),
  },
  "a repository's address": {
    sample: "ssh://git@a.test:22/b/c.git",
    read: (text) => [parseOrigin(text, siteOf("https://a.test/api/v3")), parseRevision(text)],
  },
  "config.yaml": {
    sample: "setup: &a npm ci\nchecks: [*a, npm test]\nhosts:\n  - a.example.com:80\nenv: { A: b }\ndeny: ['*.db']\n",
    read: (text) => readConfig(memoryTree({ ".proofloop/config.yaml": text })),
  },
  "a workflow": {
    sample: "start: a\non_message: a\nsteps:\n  a: { agent: b, label: c, status: executing, progress: 20, next: a }\n",
    read: (text) => parseYaml(WorkflowFile, text, "a.yaml"),
  },
  "a plan": {
    sample: "summary: &a b\nsteps:\n  - { id: a, title: *a, files: [a.js], milestones: [c] }\n",
    read: (text) => readPlan(saved(text)),
  },
  "a swarm's team": {
    sample: "name: a\nmax_agents: 2\nagents:\n  - name: b\n    capabilities: [c, d]\n",
    read: (text) => readTeam(saved(text)),
  },
  "a protocol": {
    sample: shipped("protocols/tested.yaml"),
    read: (text) => readProtocol({ ...saved(text), name: "tested" }),
  },
  "a condition": { sample: "!(files_modified + 1 <= 5) && coverage in [0, 1]", read: conditionFault },
  "a loop's team": {
    sample: `{ default-workflow: { // a\n "b": { "subscribesTo": [], /* c */ 'tools': [], "closes": true } } }`,
    read: (text) => readLoopTeam({ read: async () => Buffer.from(text), workflow: "default-workflow" }),
  },
  ".mcp.json": {
    sample: `{ "mcpServers": { "a": { "command": "b", "args": ["\${C:-d}"], }, "e": { "url": "https://f.test" } } } // g`,
    read: (text) =>
      readConfigFile(".mcp.json", Buffer.from(text)).entries.map((entry) => defineServer(entry, SURROUNDINGS)),
  },
  "a loop's state": { sample: JSON.stringify(SNAPSHOT), read: (text) => parseSaved(Buffer.from(text), "state.json") },
  "a batch in YAML": {
    sample: "tasks:\n  - &a { task: b, checks: [c] }\n  - <<: *a\n    task: d # e\n",
    read: (text) => parseSource(text, "a.yaml").lineOf(["tasks", 1, "task"]),
  },
  "a batch in JSONL": { sample: '{"task": "a", "checks": ["b"]}\n', read: (text) => parseSource(text, "a.jsonl") },
  "SKILL.md": { sample: SKILL, read: (text) => parseSkill(text, "dates") },
  "a built SKILL.md": { sample: SKILL, read: (text) => skillFaults("dates", new Map([["SKILL.md", text]])) },
  "a rule's globs": {
    sample: '<!-- a -->\n---\nglobs: ["src/**/*.{ts,tsx}", "!app/(shop)/+(a|b)"] # c\n---\nText.\n',
    read: (text) => matcherOf(splitFrontMatter(text).fields?.get("globs"), "anywhere")?.("src/a/b.ts"),
  },
  "a rule's imports": {
    sample: "See @a/b.md, `@c` <!-- @d -->\n> - ```\n@e\n```\n",
    read(text) {
      const nothing = async (): Promise<null> => null;
      return withImports({ realPath: nothing, list: nothing, read: nothing }, { path: "AGENTS.md", text }, []);
    },
  },
  "clarifications.md": {
    sample: "<!-- a -->\n## **Q1.2**: Which?**\nChoose any.\n- [x] b *(recommended)*\n\n**Answer:** c\n```\nd\n```\n",
    read: readClarifications,
  },
  sections: {
    sample: "=== A ===\n```md\nb\n```\n=== references/c.md ===\nd\n",
    read: (text) => readSections(text, ["A", "references/*"]),
  },
  records: { sample: "## a\n- **Prompt:** b\nExpect: c\nUses skill: yes\n", read: readSkillTests },
  "an evaluation": {
    sample: '{ "ready": false, "gaps": [{ "question": "Q1" }], "contradictions": [] }',
    read: (text) => readEvaluation(text, []),
  },
  "a spec": {
    sample: "# 1. Requirements\n- **R1** a\n  b\n## Acceptance criteria\n1. [ ] c\n",
    read: readSpec,
  },
  "a schedule": { sample: "*/15 3-5,7 * * MON", read: (text) => requireCron(parseInput(CronLine, text, "It"), "UTC") },
  "a task's text": {
    sample: "---\na: b\n---\n<!-- c -->\n# Hi, **fix** [the](d) parseDate in src/e.js, e.g. f::g. Thanks\n",
    read: (text) => [titleOf(text), parseQuery(text), modulesIn(text), mentionedPaths(text, ["src/e.js"])],
  },
  "a reply": {
    sample: "# A <b> & 😀\n\n```js\nc\n```\n\nd\n",
    read: (text) => [markdownPieces(text), pieces("<b>A</b>", text)],
  },
};
