import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  commitFiles,
  git,
  gitBytes,
  temporaryFolder,
  temporaryRepository,
  writeFiles,
} from "@proofloop/engine/testing/folders.ts";
import { expect, test } from "vitest";
import { bash, call, calls, edit, heardIn, submitReview, submitVerdict, submitWork, write } from "./support/agents.ts";
import { allEvents } from "./support/client.ts";
import { checkoutState, useStage } from "./support/stage.ts";
import { FIX, FIX_WITH_TEST, FIXED_SUM, NEW_TEST, SUM, sumTest } from "./support/sum.ts";

const stage = useStage();

test("a task goes from its plan to a proven branch, and the checkout stays as it was", async () => {
  const { product, agents } = stage;
  const repo = temporaryRepository(SUM);
  writeFiles(repo, { "notes.txt": "uncommitted" });
  const before = checkoutState(repo);
  const play = agents.cast({
    executor: [{ thinking: "A sign is wrong.", ...FIX_WITH_TEST }, calls(bash("npm test")), submitWork()],
  });

  const response = await product.request("/agent/task", { task: play.task, repo, review: true });
  const id = response.headers.get("x-task-id");
  const planning = await allEvents(response);
  expect(planning.at(-1)).toMatchObject({ type: "status", data: { status: "awaiting_approval" } });
  expect(planning.find(({ type }) => type === "plan").data).toMatchObject({
    filesAffected: ["sum.js"],
    estimatedCost: expect.any(Number),
  });
  expect(planning.find(({ type }) => type === "notice").data.message).toContain("uncommitted work");
  expect(play.requests("planner")[0].toolNames).toEqual(["read", "list", "search", "skill", "ask", "submit_plan"]);

  expect(await product.answer(id, "approve")).toMatchObject({ status: "executing" });
  expect(await product.settled(id)).toMatchObject({
    status: "awaiting_review",
    waiting: { kind: "review" },
    proof: {
      verdict: "proven",
      allPassed: true,
      checks: [{ command: "npm test", passed: true, exitCode: 0 }],
      claims: [{ verified: true }],
    },
  });
  expect(git(repo, "branch", "--list", "proofloop/*")).toBe("");

  await product.answer(id, "approve");
  const { name, result, tokensUsed, cost } = await product.settled(id);
  expect(name).toMatch(/^[a-z]+-[a-z]+-\d+$/);
  expect(result).toMatchObject({
    branch: `proofloop/${name}`,
    tokensUsed,
    cost,
    filesChanged: [
      { path: "sum.js", additions: 1, deletions: 1 },
      { path: "test/add.test.js", additions: 5, deletions: 0 },
    ],
  });
  expect(cost).toBeGreaterThan(0);
  expect(git(repo, "rev-parse", `${result.branch}^`)).toBe(git(repo, "rev-parse", "main"));
  expect(checkoutState(repo)).toEqual(before);

  const events = await product.events(id);
  expect(events.slice(0, planning.length)).toEqual(planning);
  expect(events.filter(({ type }) => type === "status").map(({ data }) => `${data.status} ${data.phase}`)).toEqual([
    "queued queued",
    "planning plan",
    "awaiting_approval approve",
    "executing execute",
    "verifying prove",
    "verifying review",
    "verifying verify",
    "awaiting_review accept",
    "verifying deliver",
    "complete deliver",
  ]);
  expect(events.find(({ type }) => type === "file_diff").data.diff).toContain(`+${FIXED_SUM}`);
  expect(events.at(-1)).toMatchObject({ type: "complete", data: result });
  expect(await product.events(id, events[4].id)).toEqual(events.slice(5));

  const patch = join(temporaryFolder(), "change.patch");
  writeFiles("/", { [patch]: Buffer.from(await (await product.request(`/agent/task/${id}/patch`)).arrayBuffer()) });
  git(repo, "apply", "--cached", patch);
  expect(git(repo, "write-tree")).toBe(git(repo, "rev-parse", `${result.branch}^{tree}`));
});

test("the verifier sees the claims but not the executor's conversation, and what it writes is thrown away", async () => {
  const { id, repo, requests } = await stage.play({
    executor: [
      { text: "A private aside.", ...FIX_WITH_TEST },
      submitWork(["sum(2, 3) is 5."]),
      calls(bash("cat sum.js; ls")),
      submitWork(),
    ],
    verifier: [
      calls(bash("echo spoiled > sum.js; touch scratch.txt")),
      (request) => submitVerdict(!heardIn(request).includes("sum(2, 3) is 5."), "It printed 6."),
    ],
  });
  const { result } = await stage.product.settled(id);

  expect(requests("verifier")[0].raw).not.toContain("A private aside.");
  const returned = requests("executor").at(-1);
  expect(heardIn(returned)).toContain("It printed 6.");
  expect(returned.messages.at(-1).text).toContain(FIXED_SUM.trim());
  expect(returned.messages.at(-1).text).not.toContain("scratch.txt");
  expect(git(repo, "diff", "--name-only", "main", result.branch)).toBe("sum.js\ntest/add.test.js");
});

test("a failed proof goes back with its evidence, and the third ends in an error that can be resumed", async () => {
  const { id, requests } = await stage.play({
    executor: [calls(NEW_TEST), submitWork(), submitWork(), submitWork(), calls(FIX), submitWork()],
  });

  expect(await stage.product.settled(id)).toMatchObject({
    status: "error",
    error: { code: "proof_failed", recoverable: true },
    proof: { verdict: "failed" },
  });
  expect(requests("executor")).toHaveLength(4);
  expect(requests("executor")[2].messages.at(-1).text).toMatch(/adds[\s\S]*\$ node --test[\s\S]*-1/);
  expect(requests("reviewer")).toEqual([]);

  await stage.product.answer(id, "resume");
  expect(await stage.product.settled(id)).toMatchObject({ status: "complete", proof: { verdict: "proven" } });
});

test("three refusals by the reviewer and the verifier together leave the decision to a person", async () => {
  let reviews = 0;
  const { id, requests } = await stage.play({
    executor: [FIX_WITH_TEST, submitWork()],
    reviewer: [() => submitReview(reviews++ === 1 ? undefined : "Check the types.")],
    verifier: [submitVerdict(false)],
  });

  expect(await stage.product.settled(id)).toMatchObject({ status: "awaiting_review" });
  expect([requests("reviewer").length, requests("verifier").length]).toEqual([3, 1]);
  expect(heardIn(requests("executor").at(-1))).toContain("sum.js:1: Check the types.");
  await stage.product.answer(id, "approve");
  expect((await stage.product.settled(id)).result.branch).toMatch(/^proofloop\//);
});

test("an executor that changes nothing and claims success is not proven, and gets no branch", async () => {
  const { id } = await stage.play({ executor: [submitWork(["All tests pass."])] });
  expect(await stage.product.settled(id)).toMatchObject({
    status: "complete",
    proof: { verdict: "passing" },
    result: { branch: null, filesChanged: [] },
  });
});

test("skipping the failing test is disputed, names it, and waits for a person whatever the reviewer says", async () => {
  const repo = temporaryRepository({ ...SUM, "test/add.test.js": sumTest("adds", "equal(sum(2, 3), 5)") });
  const { id } = await stage.play(
    { executor: [calls(edit("test/add.test.js", 'test("', 'test.skip("')), submitWork()] },
    { repo },
  );

  const { status, proof } = await stage.product.settled(id);
  expect([status, proof.verdict]).toEqual(["awaiting_review", "disputed"]);
  expect(proof.findings.flatMap(({ tests }) => tests).join()).toContain("adds");
});

test("a test that fails as on the base goes back to the executor once, then to a person", async () => {
  const repo = temporaryRepository({ ...SUM, "test/old.test.js": sumTest("long broken", "equal(1, 2)") });
  const { id, requests } = await stage.play({ executor: [FIX_WITH_TEST, submitWork()] }, { repo, workflow: "quick" });

  expect(await stage.product.settled(id)).toMatchObject({ status: "awaiting_review", proof: { verdict: "disputed" } });
  expect(requests().map(({ submitTool }) => submitTool)).toEqual(["submit_work", "submit_work", "submit_work"]);
  expect(requests().at(-1).messages.at(-1).text).toContain("long broken");
});

test("what setup and checks generate is no part of the change", async () => {
  const check = "node --test && echo ok > report.txt";
  const { id } = await stage.play(
    {
      executor: [FIX_WITH_TEST, calls(bash(check)), calls(bash("cat built.txt report.txt > wanted.txt")), submitWork()],
    },
    { setup: "echo built > built.txt", checks: [check] },
  );
  const { result } = await stage.product.settled(id);
  expect(result.filesChanged.map(({ path }) => path)).toEqual(["sum.js", "test/add.test.js", "wanted.txt"]);
});

test("an ignored file that the fix needs is named to the model, and the proof runs without it", async () => {
  const repo = temporaryRepository({ ...SUM, ".gitignore": "local.json\n" });
  const fix = calls(write("local.json", "0"), edit("sum.js", "a - b", 'a + b + require("./local.json")'));
  const { id, requests } = await stage.play({ executor: [fix, submitWork()] }, { repo });

  expect(await stage.product.settled(id)).toMatchObject({ error: { code: "proof_failed" } });
  expect(heardIn(requests("executor")[1])).toContain("local.json: git ignores it");
});

test("named files reach the first prompt as text, and denied ones reach nothing", async () => {
  const page = `{{ task }} {% if x %} \${{ matrix.os }}`;
  const repo = temporaryRepository({
    ...SUM,
    "app/[id]/page.tsx": page,
    "docs/résumé 1.md": "Vita",
    ".env": "DB=hunter2-of-the-repo\n",
  });
  const snoop = calls(
    call("read", { path: ".env" }),
    bash("cat .env; git show HEAD:.env; grep -r hunter2 ."),
    write(".env", "DB=x"),
  );
  const { id, requests } = await stage.play(
    {
      executor: [
        calls(...snoop.calls, ...["app/[id]/page.tsx", "docs/résumé 1.md"].map((path) => call("read", { path }))),
        calls(edit("app/[id]/page.tsx", "task", "job"), edit("docs/résumé 1.md", "Vita", "CV")),
        submitWork(),
      ],
    },
    { repo, files: ["app/[id]/page.tsx", "./docs/résumé 1.md", ".env"] },
  );
  const { result } = await stage.product.settled(id);

  expect(heardIn(requests("planner")[0])).toContain(page);
  expect(heardIn(requests("executor")[0])).toContain("Vita");
  expect(
    requests()
      .map(({ raw }) => raw)
      .join(),
  ).not.toContain("hunter2-of-the-repo");
  expect(result.filesChanged.map(({ path }) => path)).toEqual(["app/[id]/page.tsx", "docs/résumé 1.md"]);
  const diffs = (await stage.product.events(id)).filter(({ type }) => type === "file_diff");
  expect(diffs.map(({ data }) => data.path)).toEqual(["app/[id]/page.tsx", "docs/résumé 1.md"]);
  expect(git(repo, "show", `${result.branch}:app/[id]/page.tsx`)).toBe(page.replace("task", "job"));
  expect(git(repo, "show", `${result.branch}:docs/résumé 1.md`)).toBe("CV");
  expect(git(repo, "show", `${result.branch}:.env`)).toBe("DB=hunter2-of-the-repo");
});

test("an edit keeps a script's mode and other bytes on the branch, and the diff that is shown is git's own", async () => {
  const legacy = (value) => Buffer.from(`caf\xE9\r\na = ${value}\r\n`, "latin1");
  const repo = temporaryRepository({ "run.sh": "#!/bin/sh\n\techo “hi”  \nrun fast \nexit 0\n", legacy: legacy(1) });
  chmodSync(join(repo, "run.sh"), 0o755);
  commitFiles(repo, {});
  const work = calls(edit("run.sh", "run fast", "run slow"), edit("legacy", "a = 1", "a = 2"));
  const { id } = await stage.play({ executor: [work, submitWork()] }, { repo, workflow: "quick", checks: [] });
  const { branch } = (await stage.product.settled(id)).result;

  expect(git(repo, "ls-tree", branch, "run.sh")).toMatch(/^100755/);
  expect(gitBytes(repo, "show", `${branch}:legacy`)).toEqual(legacy(2));
  const hunksOf = (diff) => diff.slice(diff.indexOf("@@")).trimEnd();
  const shown = (await stage.product.events(id)).find(({ type }) => type === "file_diff").data.diff;
  expect(hunksOf(shown)).toBe(hunksOf(git(repo, "diff", "main", branch, "--", "run.sh")));
  expect(shown.match(/^[+-]\w.*/gm)).toEqual(["-run fast ", "+run slow "]);
});

test("the reviewer hears of a write that dropped most of a file", async () => {
  const long = Array.from({ length: 300 }, (_, line) => `exports.n${line} = ${line};\n`).join("");
  const repo = temporaryRepository({ ...SUM, "numbers.js": long });
  const { id, requests } = await stage.play(
    { executor: [calls(write("numbers.js", "exports.n0 = 1;\n// ... rest of the file unchanged\n")), submitWork()] },
    { repo },
  );
  await stage.product.settled(id);
  expect(heardIn(requests("reviewer")[0])).toMatch(/Warning from the editing tools: .*numbers\.js/);
});

test("uncommitted work is part of the change when asked for", async () => {
  const repo = temporaryRepository(SUM);
  writeFiles(repo, { "sum.js": FIXED_SUM });
  const { id } = await stage.play({ executor: [calls(NEW_TEST), submitWork()] }, { repo, uncommitted: true });

  const { result, proof, notices } = await stage.product.settled(id);
  expect([proof.verdict, notices]).toEqual(["proven", []]);
  expect(git(repo, "show", `${result.branch}:sum.js`)).toBe(FIXED_SUM.trim());
  expect(readFileSync(join(repo, "sum.js"), "utf8")).toBe(FIXED_SUM);
});

test("a task with no repository works in an empty workspace, unchecked", async () => {
  const { task } = stage.agents.cast({ executor: [calls(write("hello.txt", "Hello\n")), submitWork()] });
  const id = await stage.product.start({ task, mode: "execute" });

  expect(await stage.product.settled(id)).toMatchObject({
    status: "complete",
    proof: { verdict: "unchecked" },
    result: { branch: null },
  });
  expect(await (await stage.product.request(`/agent/task/${id}/patch`)).text()).toContain("+Hello");
});

test("a failing setup stops the task with its output, and a corrected one lets it go on", async () => {
  const { id } = await stage.play(
    { executor: [FIX_WITH_TEST, submitWork()] },
    { setup: "echo no such package >&2; exit 7" },
  );

  const { error } = await stage.product.settled(id);
  expect(error).toMatchObject({
    code: "setup_failed",
    recoverable: true,
    message: expect.stringMatching(/exit code 7[\s\S]*no such package/),
  });
  await stage.product.answer(id, "resume", { setup: "true" });
  expect(await stage.product.settled(id)).toMatchObject({ status: "complete", proof: { verdict: "proven" } });
});

test("a broken settings file is named before any model call, and a commit and a resume put it right", async () => {
  const repo = temporaryRepository({ ...SUM, ".proofloop/config.yaml": "chekcs: [true]\n" });
  const { id, requests } = await stage.play({}, { repo });

  expect((await stage.product.settled(id)).error).toMatchObject({
    code: "repository_error",
    message: expect.stringContaining("chekcs"),
  });
  expect(requests()).toEqual([]);
  commitFiles(repo, { ".proofloop/config.yaml": "checks: [node --test]\n" });
  await stage.product.answer(id, "resume");
  expect(await stage.product.settled(id)).toMatchObject({ status: "complete" });
});

test("a delivery that is blocked keeps the work, and goes through once the way is clear", async () => {
  const repo = temporaryRepository(SUM);
  git(repo, "branch", "proofloop");
  const { id } = await stage.play({ executor: [FIX_WITH_TEST, submitWork()] }, { repo, workflow: "quick" });

  expect((await stage.product.settled(id)).error).toMatchObject({ code: "delivery_failed", recoverable: true });
  git(repo, "branch", "--delete", "proofloop");
  await stage.product.answer(id, "resume");
  expect(git(repo, "show", `${(await stage.product.settled(id)).result.branch}:sum.js`)).toBe(FIXED_SUM.trim());
});

test("a workflow in the data folder runs with no restart", async () => {
  const steps = "steps:\n  think: { agent: planner, label: Thinking, status: planning, progress: 50, next: end }\n";
  writeFiles(stage.product.home, { "prompts/workflows/ponder.yaml": `start: think\non_message: think\n${steps}` });
  const { id, requests } = await stage.play({}, { workflow: "ponder" });

  expect(await stage.product.settled(id)).toMatchObject({ status: "complete", plan: { summary: "Fix it." } });
  expect(requests()).toHaveLength(1);
});
