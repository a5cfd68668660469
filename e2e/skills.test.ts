import { commitFiles, git, temporaryRepository, writeFiles } from "@proofloop/engine/testing/folders.ts";
import { startGitHub } from "@proofloop/engine/testing/github/index.ts";
import { hasBubblewrap } from "@proofloop/engine/testing/sandboxes.ts";
import { afterAll, expect, test } from "vitest";
import { bash, call, calls, heardIn, submitPlan, submitVerdict, submitWork, write } from "./support/agents.ts";
import { startNpmRegistry } from "./support/npm-registry.ts";
import { useStage } from "./support/stage.ts";
import { FIX, SUM } from "./support/sum.ts";

const [github, registry] = await Promise.all([startGitHub([]), startNpmRegistry("padder")]);
afterAll(() => Promise.all([github.close(), registry.close()]));

const stage = useStage(({ variables }) => ({
  ...variables,
  PROOFLOOP_SANDBOX: hasBubblewrap ? "bubblewrap" : "none",
  PROOFLOOP_SANDBOX_HOSTS: new URL(github.url).host,
  npm_config_registry: registry.url,
}));

const skill = (name: string, input?: string) => call("skill", { name, input });
const resultsOf = (play, role = "executor") =>
  play
    .requests(role)
    .at(-1)
    .messages.filter((message) => message.role === "tool");

/** The executor makes these calls and submits. */
async function use(all, body = {}) {
  const play = await stage.play(
    { executor: [calls(...all), submitWork()] },
    { workflow: "quick", checks: [], ...body },
  );
  const task = await stage.product.settled(play.id);
  const results = resultsOf(play);
  return { play, task, results, texts: results.map(({ text }) => text) };
}

test("a question gets its answer, and no branch", async () => {
  const summary = "It subtracts: see sum.js:1.";
  const play = await stage.play(
    {
      planner: [calls(skill("coding:explain"), skill("testing:run")), submitPlan()],
      executor: [calls(skill("coding:explain")), calls(call("submit_work", { summary, claims: [] }))],
      verifier: [calls(skill("coding:explain")), submitVerdict()],
    },
    { checks: ["true"] },
  );
  expect(await stage.product.settled(play.id)).toMatchObject({
    status: "complete",
    result: { summary, branch: null, filesChanged: [] },
  });
  expect(git(play.repo, "branch", "--format=%(refname:short)")).toBe("main");
  expect(resultsOf(play)[0].text).toContain("Put the whole answer in the summary");
  expect(heardIn(play.requests("planner")[0])).not.toContain("testing:run");
  expect(resultsOf(play, "planner")[1]).toMatchObject({
    isError: true,
    text: expect.stringContaining("runs commands"),
  });
  expect(resultsOf(play, "verifier")[0]).toMatchObject({ isError: true, text: expect.stringContaining("not among") });
});

test("people's skills are listed, load on use and add nothing to the change, and a broken one is reported", async () => {
  writeFiles(stage.product.home, {
    "skills/greet/SKILL.md": "---\ndescription: Greets\n---\nRun hello.sh",
    "skills/greet/hello.sh": "#!/bin/sh\necho hello from the skill",
  });
  const repo = temporaryRepository({
    ...SUM,
    ".claude/skills/adding/SKILL.md": "\uFEFF---\r\ndescription: Use when: a sum is off\r\n---\r\nMind the sign.\r\n",
    ".claude/skills/adding/references/signs.md": "Plus and minus.",
    ".claude/skills/broken/SKILL.md": '---\nname: broken\ndescription: "Half\n---\n',
  });
  const { play, task, texts } = await use(
    [
      skill("adding"),
      skill("adding", "references/signs.md"),
      skill("greet"),
      bash(".git/skills/greet/hello.sh"),
      skill("add"),
    ],
    { repo },
  );
  const first = play.requests()[0].raw;
  expect(first).toContain("<skills>\\n- adding: Use when: a sum is off");
  expect(first).not.toContain("Mind the sign.");
  expect(texts).toEqual([
    expect.stringContaining("Mind the sign."),
    "Plus and minus.",
    expect.stringContaining("/.git/skills/greet,"),
    expect.stringContaining("hello from the skill"),
    expect.stringContaining("The nearest that you may use:\n- adding:"),
  ]);
  expect(task).toMatchObject({ status: "complete", result: { filesChanged: [] } });
  expect(JSON.stringify(await stage.product.events(play.id))).toContain(".claude/skills/broken/SKILL.md, line 3");
});

test("the git skills tell what delivery then does", async () => {
  const repo = temporaryRepository(SUM);
  const base = commitFiles(repo, { ".github/PULL_REQUEST_TEMPLATE.md": "## Risks" }, "docs: ask for risks\n\nWhy not.");
  const { task, texts } = await use(
    [
      FIX,
      write("docs/new.md", "new\n"),
      ...["diff", "branch", "commit", "pr"].map((name) => skill(`git:${name}`)),
      skill("git:diff", "docs/"),
    ],
    { repo },
  );
  const [diff, branch, commit, pr, part] = texts.slice(2);
  expect(diff).toMatch(/sum\.js \+1 -1.*\+new.*\+module\.exports = \(a, b\) => a \+ b;/s);
  expect(part).toMatch(/^Changed files: 1\ndocs\/new\.md/);
  expect(branch).toContain(`main, at ${base}\nChanged files: 2\nBranch to be delivered: ${task.result.branch}\n`);
  expect(branch).toContain("docs: ask for risks");
  expect(commit).toContain(`<commit_message>\n${git(repo, "log", "-1", "--format=%s", task.result.branch)}\n`);
  expect(commit).toContain("* docs: ask for risks\n  Why not.");
  expect(pr).toMatch(/not on GitHub.*Title: Make sum add.*## Risks/s);
});

test("a clone lies outside the change, and its input is never a command", async () => {
  const url = `${github.url}/${github.host({ "LIB.md": "lib" }, { isPrivate: false }).name}.git`;
  const inputs = [url, url, `${url} ';>stray;'`, "--bare", url.replace("//", "//me:secret@")];
  const { task, results, texts } = await use(inputs.map((input) => skill("git:clone", input)));
  expect(results.map(({ isError }) => isError)).toEqual([false, false, true, true, true]);
  expect(texts[0]).toMatch(/references\/app-1-\w+\n\w+ Add files\nLIB\.md/);
  expect(texts[2]).toContain("';>stray;'");
  expect(task.result.filesChanged).toEqual([]);
});

test("all checks and linters run, and what they leave is no part of the change", async () => {
  const repo = temporaryRepository({
    ...SUM,
    "package.json": '{ "scripts": { "lint": "touch .stylelintcache; echo untidy; exit 3" } }',
  });
  const checks = ["grep -c 'a + b' sum.js", "echo covered > coverage.txt"];
  const { task, results } = await use([skill("testing:run"), FIX, skill("testing:run"), skill("testing:lint")], {
    repo,
    checks,
  });
  expect(results).toMatchObject([
    { isError: true, text: expect.stringMatching(/0\n\[exit 1\]\n\$ echo covered.*\n\[exit 0\]/) },
    { isError: false },
    { isError: false },
    { isError: true, text: expect.stringContaining("untidy\n[exit 3]") },
  ]);
  expect(task.result.filesChanged.map(({ path }) => path)).toEqual(["sum.js"]);
});

test("a skill's command meets the guard", async () => {
  const executor = [calls(skill("testing:run")), submitWork()];
  const play = await stage.play({ executor }, { workflow: "quick", checks: ["rm -rf test"] });
  expect((await stage.product.settled(play.id)).waiting).toMatchObject({ kind: "command" });
  await stage.product.answer(play.id, "reject", { reason: "Keep the tests." });
  expect((await stage.product.settled(play.id)).result.filesChanged).toEqual([]);
  expect(resultsOf(play)[0].text).toContain("Keep the tests.");
});

test("the analyses find an outdated and vulnerable package, and a secret without quoting it", async () => {
  const repo = temporaryRepository({
    "package.json": '{ "dependencies": { "padder": "1.0.0" } }',
    "other.js": "eval(text);\n".repeat(600),
    "src/a.js": 'eval(text);\nconst password = "made-up-password"; // TODO move\n',
  });
  const { task, texts } = await use(
    [write("src/b.js", "debugger;\n"), skill("analysis:scan", "src"), skill("analysis:deps")],
    {
      repo,
      setup: "",
    },
  );
  expect(texts[1]).toMatch(/^Files: 2.*secrets: 1\nsrc\/a\.js:2\n.*src\/a\.js:1: eval.*src\/b\.js:1: debugger/s);
  expect(texts[1]).not.toContain("made-up-password");
  expect(texts[2]).toMatch(/padder .* 1\.0\.0 +2\.0\.0.*Severity: high\nOverflow/s);
  expect(task.result.filesChanged.map(({ path }) => path)).toEqual(["src/b.js"]);
});
