import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { git, temporaryFolder, writeFiles } from "@proofloop/engine/testing/folders.ts";
import { expect, test } from "vitest";
import { bash, call, calls, heardIn, submitPlan, submitReview, submitWork, write } from "./support/agents.ts";
import { isAlive } from "./support/processes.ts";
import { gate, useStage } from "./support/stage.ts";
import { FIX, FIX_WITH_TEST } from "./support/sum.ts";

const stage = useStage();
const statusOfAnswer = async (id, verb, body = {}) =>
  (await stage.product.request(`/agent/task/${id}/${verb}`, body)).status;

test("a message at the plan has it revised, and an answer to the old plan is refused", async () => {
  const { id, requests } = await stage.play(
    { planner: [submitPlan("First."), submitPlan("Second.")] },
    { mode: "plan" },
  );
  const first = await stage.product.settled(id);

  expect(
    await stage.product.answer(id, "message", { text: "Keep the signature.", waitingId: first.waiting.id }),
  ).toMatchObject({ status: "planning" });
  const second = await stage.product.settled(id);
  expect(second).toMatchObject({ status: "awaiting_approval", plan: { summary: "Second." } });
  expect(await statusOfAnswer(id, "approve", { waitingId: first.waiting.id })).toBe(409);

  await stage.product.answer(id, "approve", { waitingId: second.waiting.id });
  await stage.product.settled(id);
  expect(heardIn(requests("executor")[0])).toMatch(
    /<earlier_message to="planner">\nKeep the signature\.[\s\S]*Second\./,
  );
  expect(heardIn(requests("executor")[0])).not.toContain("<message");
});

test("of two approvals sent together, one counts", async () => {
  const { id } = await stage.play({}, { mode: "plan", review: true });
  await stage.product.settled(id);
  expect((await Promise.all([statusOfAnswer(id, "approve"), statusOfAnswer(id, "approve")])).sort()).toEqual([
    200, 409,
  ]);
  expect(await stage.product.settled(id)).toMatchObject({ status: "awaiting_review" });
});

test("rejecting a review cancels the task and keeps the patch, and a message reopens it", async () => {
  const { id, repo } = await stage.play(
    { executor: [FIX_WITH_TEST, submitWork()] },
    { review: true, workflow: "quick" },
  );
  await stage.product.settled(id);

  expect(await stage.product.answer(id, "reject", { reason: "Not now." })).toMatchObject({ status: "cancelled" });
  expect(git(repo, "branch", "--list", "proofloop/*")).toBe("");
  expect(await (await stage.product.request(`/agent/task/${id}/patch`)).text()).toContain("a + b");
  for (const verb of ["approve", "reject", "cancel", "resume"]) expect(await statusOfAnswer(id, verb)).toBe(409);

  expect(await stage.product.answer(id, "message", { text: "On second thought." })).toMatchObject({
    status: "executing",
  });
  expect(await stage.product.settled(id)).toMatchObject({ status: "awaiting_review" });
});

test("messages during a command and during the submitting reply each arrive once, in order, before delivery", async () => {
  const signals = temporaryFolder();
  const submitting = gate();
  const { id, repo, requests } = await stage.play({
    executor: [
      calls(FIX, bash(`touch ${signals}/started; until [ -e ${signals}/go ]; do sleep 0.05; done`)),
      { ...submitWork(), hold: submitting.opened },
      calls(write("NOTES.md", "As asked.\n")),
      submitWork(),
    ],
  });

  await expect.poll(() => existsSync(join(signals, "started"))).toBe(true);
  await stage.product.answer(id, "message", { text: "First word." });
  writeFiles(signals, { go: "" });
  await expect.poll(() => requests("executor").length).toBe(2);
  await stage.product.answer(id, "message", { text: "Second word." });
  submitting.open();

  const { result } = await stage.product.settled(id);
  expect(heardIn(requests("executor").at(-1)).match(/\w+ word\./g)).toEqual(["First word.", "Second word."]);
  expect(requests("executor")).toHaveLength(4);
  expect(git(repo, "show", `${result.branch}:NOTES.md`)).toBe("As asked.");
});

test("a message while the reviewer is at work goes to the executor", async () => {
  const reviewing = gate();
  const { id, requests } = await stage.play({
    executor: [FIX_WITH_TEST, submitWork()],
    reviewer: [{ ...submitReview(), hold: reviewing.opened }],
  });
  await expect.poll(() => requests("reviewer").length).toBe(1);
  await stage.product.answer(id, "message", { text: "One more thing." });
  reviewing.open();

  expect(await stage.product.settled(id)).toMatchObject({ status: "complete" });
  expect(
    requests()
      .map(({ submitTool }) => submitTool.slice(7))
      .join(" "),
  ).toBe("plan work work review work review verdict");
  expect(heardIn(requests("verifier")[0])).toContain("One more thing.");
});

test("a message to a complete task moves its branch on", async () => {
  const { id, repo } = await stage.play(
    { executor: [FIX_WITH_TEST, submitWork(), calls(write("NOTES.md", "More.\n")), submitWork()] },
    { workflow: "quick" },
  );
  const { branch } = (await stage.product.settled(id)).result;
  const first = git(repo, "rev-parse", branch);

  await stage.product.answer(id, "message", { text: "Add notes." });
  expect((await stage.product.settled(id)).result.branch).toBe(branch);
  expect(git(repo, "rev-parse", `${branch}^`)).toBe(first);
  expect((await stage.product.events(id)).filter(({ type }) => type === "complete")).toHaveLength(2);
});

test("a question waits for a message, and later agents learn the answer", async () => {
  const { id, requests } = await stage.play({
    planner: [calls(call("ask", { question: "Floats too?" })), submitPlan()],
  });

  expect(await stage.product.settled(id)).toMatchObject({
    status: "awaiting_input",
    waiting: { kind: "question", question: "Floats too?" },
  });
  expect([await statusOfAnswer(id, "approve"), await statusOfAnswer(id, "reject")]).toEqual([409, 409]);
  await stage.product.answer(id, "message", { text: "Integers only." });
  await stage.product.settled(id);
  expect(requests("planner")[1].messages.at(-1)).toMatchObject({
    role: "tool",
    text: expect.stringContaining("Integers only."),
  });
  expect(heardIn(requests("executor")[0])).toContain("Integers only.");
});

const removeTests = { executor: [calls(bash("rm -rf test")), submitWork()] };

test.each([
  ["approve", {}, ["test/zero.test.js"], ""],
  ["reject", { reason: "Those are needed." }, [], "Those are needed."],
  ["message", { text: "Leave them." }, [], "Leave them."],
])("a destructive command waits, and %s decides it", async (verb, body, changed, heard) => {
  const { id, requests } = await stage.play(removeTests, { workflow: "quick", checks: [] });
  expect(await stage.product.settled(id)).toMatchObject({
    status: "awaiting_approval",
    waiting: { kind: "command", command: "rm -rf test" },
  });

  await stage.product.answer(id, verb, body);
  expect((await stage.product.settled(id)).result.filesChanged.map(({ path }) => path)).toEqual(changed);
  expect(heardIn(requests()[1])).toContain(heard);
});

test("on_guard can deny a destructive command or abort the task", async () => {
  const denied = await stage.play(removeTests, { on_guard: "deny" });
  const aborted = await stage.play(removeTests, { on_guard: "abort" });

  expect(await stage.product.settled(denied.id)).toMatchObject({ status: "complete", result: { filesChanged: [] } });
  expect(await stage.product.settled(aborted.id)).toMatchObject({
    status: "error",
    error: { code: "hook_abort", recoverable: false },
  });
  expect(await statusOfAnswer(aborted.id, "resume")).toBe(409);
  await stage.product.answer(aborted.id, "message", { text: "Leave them." });
  expect(await stage.product.settled(aborted.id)).toMatchObject({ status: "complete", result: { filesChanged: [] } });
});

test("cancelling ends every process and keeps the work, and each call of the cut reply still gets one result", async () => {
  const pids = temporaryFolder();
  const stubborn = `(trap '' TERM; echo $BASHPID > ${pids}/grandchild; exec sleep 600) & wait`;
  const { id, requests } = await stage.play(
    {
      executor: [
        calls(bash(`sleep 600 & echo $! > ${pids}/server`)),
        calls(FIX, bash(stubborn), write("after.txt", "x")),
        submitWork(),
      ],
    },
    { workflow: "quick" },
  );
  const pidOf = (name) => (existsSync(join(pids, name)) ? Number(readFileSync(join(pids, name), "utf8")) : 0);
  await expect.poll(() => pidOf("grandchild")).toBeGreaterThan(0);
  expect(isAlive(pidOf("server"))).toBe(true);

  expect(await stage.product.answer(id, "cancel")).toMatchObject({ status: "cancelled" });
  await expect.poll(() => [pidOf("server"), pidOf("grandchild")].filter(isAlive)).toEqual([]);
  expect(await (await stage.product.request(`/agent/task/${id}/patch`)).text()).toContain("a + b");

  await stage.product.answer(id, "message", { text: "Go on." });
  expect((await stage.product.settled(id)).result.filesChanged.map(({ path }) => path)).toEqual(["sum.js"]);
  const results = requests()
    .at(-1)
    .messages.filter(({ role }) => role === "tool");
  expect(results.map(({ text }) => /was interrupted|did not run/.exec(text)?.[0])).toEqual([
    undefined,
    undefined,
    "was interrupted",
    "did not run",
  ]);
});

test("a message after the third refusal reaches the executor with what the person was looking at", async () => {
  const objections = ["First doubt.", "Second doubt.", "Third doubt."];
  const { id, requests } = await stage.play({
    executor: [FIX_WITH_TEST, submitWork()],
    reviewer: [() => submitReview(objections.shift())],
  });
  expect(await stage.product.settled(id)).toMatchObject({ status: "awaiting_review" });

  await stage.product.answer(id, "message", { text: "Do as the reviewer says." });
  expect(await stage.product.settled(id)).toMatchObject({ status: "complete" });
  expect(heardIn(requests("executor").at(-1))).toMatch(/verdict="proven"[\s\S]*Third doubt\.[\s\S]*Do as the reviewer/);
  expect(heardIn(requests("verifier")[0])).toContain("`node --test` passed on the change: 2 passed, 0 failed");
});
