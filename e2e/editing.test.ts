import { existsSync } from "node:fs";
import {
  commitFiles,
  git,
  temporaryFolder,
  temporaryRepository,
  writeFiles,
} from "@proofloop/engine/testing/folders.ts";
import { expect, test } from "vitest";
import { blobId } from "../packages/engine/src/support/blob-id.ts";
import { bash, call, calls, edit, heardIn, KEY, submitPlan, submitWork, write } from "./support/agents.ts";
import { gate, useStage } from "./support/stage.ts";
import { FIX, FIX_WITH_TEST, FIXED_SUM, NEW_TEST, SUM } from "./support/sum.ts";

const stage = useStage();
const QUICK = { workflow: "quick", review: true };

const post = (id, verb, body = {}) => stage.product.call(`POST /agent/task/${id}/${verb}`, body);
const change = (id, path, was, to) =>
  post(id, "edit", { path, expected: was === null ? null : blobId(Buffer.from(was)), to });
const patchOf = async (id) => (await stage.product.request(`/agent/task/${id}/patch`)).text();
const verdictOf = async (id) => (await stage.product.task(id)).proof.verdict;

async function query(name, input) {
  const { result, error } = await stage.product.call(
    `GET /trpc/${name}?input=${encodeURIComponent(JSON.stringify(input))}`,
  );
  return result?.data ?? error.message;
}

test("a save during a command stands, and the agent hears of it and may not write over it unread", async () => {
  const signals = temporaryFolder();
  const { id, requests } = await stage.play(
    {
      executor: [
        calls(bash(`touch ${signals}/on; until [ -e ${signals}/go ]; do sleep 0.05; done; echo A | tee sum.js >b.txt`)),
        calls(write("sum.js", "blind\n"), bash("cat sum.js")),
        calls(call("read", { path: "sum.js" }), edit("sum.js", "a + b", "b + a")),
        submitWork(),
      ],
    },
    QUICK,
  );
  await expect.poll(() => existsSync(`${signals}/on`)).toBe(true);
  expect(await change(id, "sum.js", SUM["sum.js"], { text: FIXED_SUM })).toMatchObject({ httpStatus: 200 });
  writeFiles(signals, { go: "" });
  await stage.product.settled(id);

  const [, second, third] = requests("executor").map(heardIn);
  expect(second).toMatch(
    /your change to sum\.js was not kept[\s\S]*in the editor[\s\S]*\+module.exports = \(a, b\) => a \+ b/,
  );
  expect(third.slice(second.length)).toMatch(/read[\s\S]*a \+ b/i);
  expect(await patchOf(id)).toMatch(/b\/b\.txt[\s\S]*\+A[\s\S]*\+module.exports = \(a, b\) => b \+ a/);
});

test("a command that was written before a save can't undo it", async () => {
  const writing = gate();
  const { id, requests } = await stage.play(
    { executor: [calls(bash("true")), { ...calls(bash("git checkout .")), hold: writing.opened }, submitWork()] },
    QUICK,
  );
  await expect.poll(() => requests("executor").length).toBe(2);
  await change(id, "sum.js", SUM["sum.js"], { text: FIXED_SUM });
  writing.open();
  await stage.product.settled(id);
  expect(await patchOf(id)).toContain("a + b");
});

test("a dropped hunk is proved again with no agent, and only what was proved is delivered", async () => {
  const noted = `// Adds.\n"use strict";\n${FIXED_SUM}`;
  const repo = temporaryRepository({ ...SUM, "sum.js": `"use strict";\n${SUM["sum.js"]}` });
  const { id, requests } = await stage.play(
    { executor: [calls(write("sum.js", noted), NEW_TEST), submitWork()] },
    { repo, review: true },
  );
  await stage.product.settled(id);
  const asked = requests().length;

  const { version } = await change(id, "sum.js", noted, { withoutHunk: 1 });
  await expect.poll(() => verdictOf(id)).toBe("failed");
  expect(await change(id, "sum.js", noted, { withoutHunk: 0 })).toMatchObject({ httpStatus: 409 });
  await post(id, "edit", {
    path: "sum.js",
    expected: version.blob,
    to: { version: { ...version, blob: blobId(Buffer.from(noted)) } },
  });
  await change(id, "sum.js", noted, { withoutHunk: 0 });
  await stage.product.answer(id, "approve");

  const { result, proof } = await stage.product.settled(id);
  expect(git(repo, "show", `${result.branch}:sum.js`)).toBe(`"use strict";\n${FIXED_SUM}`.trim());
  expect(proof).toMatchObject({ verdict: "proven", claims: [] });
  expect(requests().length).toBe(asked);

  await change(id, "NOTES.md", null, { text: "Mine.\n" });
  expect(await post(id, "reopen")).toMatchObject({ status: "awaiting_review" });
  await stage.product.answer(id, "approve");
  await stage.product.settled(id);
  expect(git(repo, "show", `${result.branch}:NOTES.md`)).toBe("Mine.");
});

test("an approval does not carry an edit that removes a test past the person", async () => {
  const { id, repo } = await stage.play({ executor: [FIX_WITH_TEST, submitWork()] }, QUICK);
  await stage.product.settled(id);
  await change(id, "test/zero.test.js", SUM["test/zero.test.js"], { removed: true });
  await stage.product.answer(id, "approve");
  expect(await stage.product.settled(id)).toMatchObject({ status: "awaiting_review", proof: { verdict: "disputed" } });

  const { waiting } = await stage.product.task(id);
  await change(id, "NOTES.md", null, { text: "Mine.\n" });
  await expect.poll(async () => (await stage.product.task(id)).waiting.id).not.toBe(waiting.id);
  expect(await post(id, "approve", { waitingId: waiting.id })).toMatchObject({ httpStatus: 409 });
  expect(git(repo, "branch", "--list", "proofloop/*")).toBe("");
});

test("files are listed, read, searched and saved as they are, and secrets stay out of reach", async () => {
  const windows = "\uFEFFone\r\ntwo\nthree\r\n";
  const repo = temporaryRepository({
    ...SUM,
    "a b/résumé.txt": windows,
    ".env": "a - b\n",
    "old.txt": Buffer.of(0xe9),
    "mac.txt": "Éclair\réclair\n",
  });
  const { id } = await stage.play({ executor: [calls(FIX), submitWork()] }, { ...QUICK, repo });
  await stage.product.settled(id);

  expect(await query("basePaths", { id })).not.toContain(".env");
  expect(await query("baseFile", { id, path: "old.txt" })).toMatchObject({
    readOnly: expect.stringContaining("UTF-8"),
  });
  const found = async (text, options) => (await query("search", { id, text, ...options })).matches;
  expect(await found("a - b")).toEqual([]);
  expect(await found("A + B")).toMatchObject([{ path: "sum.js", line: 1 }]);
  expect(await found("^thr\\w+", { isPattern: true })).toEqual([{ path: "a b/résumé.txt", line: 3, text: "three" }]);
  expect(await found("éCLAIR")).toEqual([{ path: "mac.txt", line: 1, text: "Éclair" }]);
  expect(await found("THREE", { matchesCase: true })).toEqual([]);
  expect(await query("search", { id, text: "(", isPattern: true })).toContain("no regular expression");

  const { version } = await change(id, "a b/résumé.txt", windows, { text: "one\r\ntwo\r\nthree!\r\n" });
  const saved = await stage.product.request(`/agent/task/${id}/blob?blob=${version.blob}`);
  expect(Buffer.from(await saved.arrayBuffer()).toString()).toBe("\uFEFFone\r\ntwo\nthree!\r\n");
  const refusals = { ".env": 403, "../out": 400, ".git/config": 400, test: 409, "sum.js/x": 409, "sum.js": 409 };
  for (const [path, httpStatus] of Object.entries(refusals))
    expect(await change(id, path, null, { text: "x" }), path).toMatchObject({ httpStatus });
});

test("a rewind takes back files and memory, and a fork goes its own way from the same files", async () => {
  const { id, repo, requests } = await stage.play(
    { executor: [FIX_WITH_TEST, calls(write("late.txt", "Regretted.\n")), submitWork()] },
    { workflow: "quick" },
  );
  await stage.product.settled(id);
  const diffs = (await stage.product.events(id)).filter(({ type }) => type === "file_diff");
  const seq = Math.floor(diffs[1].id / 10);

  const other = stage.agents.cast({ executor: [calls(write("other.txt", "Another way.\n")), submitWork()] }, "Go on");
  const fork = await post(id, "fork", { seq, task: other.task, model: "claude-haiku-4-5" });
  expect(fork).toMatchObject({ httpStatus: 201, title: "Go on", model: "anthropic/claude-haiku-4-5" });
  const { result } = await stage.product.settled(fork.id);
  expect(git(repo, "diff", "--name-only", "HEAD", result.branch)).toBe("other.txt\nsum.js\ntest/add.test.js");

  expect(await post(id, "rewind", { seq })).toMatchObject({ status: "awaiting_review" });
  expect(await patchOf(id)).not.toContain("late.txt");
  const asked = requests("executor").length;
  await stage.product.answer(id, "message", { text: "Again." });
  await stage.product.settled(id);
  expect(JSON.stringify(requests("executor")[asked].messages)).not.toContain("Regretted");
  expect(await post(id, "rewind", { seq: 1 })).toMatchObject({ httpStatus: 400 });
});

test("an edited plan is the one that is carried out, and queued messages each get a turn after the work", async () => {
  const { id, requests } = await stage.play(
    { planner: [submitPlan("The planner's.")], executor: [calls(FIX), submitWork()] },
    { mode: "plan" },
  );
  await stage.product.settled(id);
  await post(id, "message", { text: "Then this.", later: true, files: ["package.json"] });
  await post(id, "message", { text: "Then that.", later: true });
  const plan = { summary: "The person's.", steps: [{ title: "Mine", files: ["sum.js"], risk: "low" }], risks: [] };
  expect(await post(id, "approve", { plan })).toMatchObject({ plan: { summary: "The person's." } });
  expect(await stage.product.settled(id)).toMatchObject({ status: "complete" });

  const heard = requests("executor").map(heardIn);
  expect(heard[0]).toContain("The person's.");
  expect(heard.map((text) => text.match(/Then th\w+/g)?.length ?? 0)).toEqual([0, 0, 1, 2]);
  expect(heard[2]).toContain('<file path="package.json">');
});

test("a task's own key reaches neither a saved file nor a fork's log, and fits no other provider", async () => {
  const repo = temporaryRepository({ ...SUM, "sum.js": `// ${KEY}\n${SUM["sum.js"]}` });
  const { id } = await stage.play({ executor: [calls(FIX), submitWork()] }, { workflow: "quick", repo, api_key: KEY });
  await stage.product.settled(id);

  expect(await change(id, "key.txt", null, { text: KEY })).toMatchObject({ httpStatus: 400 });
  const other = await post(id, "model", { model: "openai/gpt-5" });
  expect(JSON.stringify(other)).toContain("Give a key for openai");

  const seq = Math.floor((await stage.product.events(id)).findLast(({ type }) => type === "file_diff").id / 10);
  const fork = await post(id, "fork", { seq, task: stage.agents.cast({ executor: [submitWork()] }).task });
  await stage.product.settled(fork.id);
  const diffs = (await stage.product.events(fork.id)).filter(({ type }) => type === "file_diff");
  expect(JSON.stringify(diffs)).toContain("[key removed]");
});

test("a queued message answers a question when it is sent, and holds up an approval until it is gone", async () => {
  const working = gate();
  const { id, requests } = await stage.play(
    { executor: [calls(FIX, call("ask", { question: "Which?" })), { ...submitWork(), hold: working.opened }] },
    { ...QUICK, checks: [] },
  );
  const mutate = (name, input) =>
    stage.product.request(`/trpc/${name}`, { id, ...input }, { "content-type": "application/json" });
  const { waiting } = await stage.product.settled(id);
  for (const text of ["That one.", "And more."]) await post(id, "message", { text, later: true });
  // A queued message's id is its seq, and with no checks nothing else is appended during the wait.
  const [first, second] = [1, 2].map((after) => Number(waiting.id.replace("wait-", "")) + after);
  await mutate("unqueue", { queuedId: first, send: true });
  await expect.poll(() => requests("executor").map(heardIn)[1]).toContain("That one.");

  await post(id, "cancel");
  await post(id, "reopen");
  expect(await post(id, "approve")).toMatchObject({ httpStatus: 409 });
  await mutate("unqueue", { queuedId: second, send: false });
  await post(id, "approve");
  expect(await stage.product.settled(id)).toMatchObject({ status: "complete" });
  working.open();
});

test("a task that was delivered as a patch stays one, and its fork keeps a corrected setup", async () => {
  const { id, repo } = await stage.play({ executor: [FIX_WITH_TEST, submitWork()] }, { ...QUICK, setup: "false" });
  expect(await stage.product.settled(id)).toMatchObject({ error: { code: "setup_failed" } });
  const seq = Math.floor((await stage.product.events(id)).at(-1).id / 10);
  await stage.product.answer(id, "resume", { setup: "" });
  await stage.product.settled(id);
  await stage.product.answer(id, "approve", { delivery: { as: "patch" } });
  await stage.product.settled(id);
  await post(id, "reopen");
  await stage.product.answer(id, "approve");
  expect(await stage.product.settled(id)).toMatchObject({ status: "complete", result: { branch: null } });
  expect(git(repo, "branch", "--list", "proofloop/*")).toBe("");

  const fork = await post(id, "fork", { seq, task: stage.agents.cast({ executor: [submitWork()] }).task });
  expect((await stage.product.settled(fork.id)).error?.code).not.toBe("setup_failed");
});

test.for(["--ff-only", "--squash"])(
  "an undoing survives an update onto a base that merged the delivery with %s",
  async (how) => {
    const { id, repo } = await stage.play(
      { executor: [calls(FIX, write("extra.txt", "Extra.\n")), submitWork()] },
      { workflow: "quick" },
    );
    git(repo, "merge", "--quiet", how, (await stage.product.settled(id)).result.branch);
    commitFiles(repo, { "other.txt": "Theirs.\n" });
    await change(id, "extra.txt", "Extra.\n", { removed: true });
    await change(id, "sum.js", FIXED_SUM, { text: FIXED_SUM.replace("a + b", "b + a") });
    expect(await post(id, "base")).toMatchObject({ outcome: "updated", conflicts: [] });
    expect(await patchOf(id)).toMatch(/-Extra\.[\s\S]*-.*a \+ b;\n\+.*b \+ a/);
  },
);
