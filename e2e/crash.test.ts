import { randomInt } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { git, temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { hasBubblewrap } from "@proofloop/engine/testing/sandboxes.ts";
import { expect, test } from "vitest";
import { bash, calls, edit, heardIn, submitWork, turnOf } from "./support/agents.ts";
import { readEvents } from "./support/client.ts";
import { descendantsOf, isAlive } from "./support/processes.ts";
import { checkoutState, gate, useStage } from "./support/stage.ts";
import { FIX, NEW_TEST, SUM } from "./support/sum.ts";

/** `npm run test:faults` makes 20. */
const KILLS = Number(process.env.PROOFLOOP_TEST_KILLS ?? 3);

const stage = useStage(({ variables }) => ({ ...variables, PROOFLOOP_SANDBOX: hasBubblewrap ? "bubblewrap" : "none" }));

/** Applied twice, either of these would leave a second line behind. */
const APPEND_BY_EDIT = edit("log.txt", "start\n", "start\nedited\n");
const APPEND_BY_SHELL = bash("sleep 0.1; echo shell >> log.txt; sleep 0.1");
const FILES = { ...SUM, "log.txt": "start\n" };

/** Like a careful model, it runs a command again only when it is told that the command was interrupted. */
function executor({ messages }) {
  const results = messages.filter(({ role }) => role === "tool");
  if (results.length === 0) return { text: "Fixing the sign.", ...calls(FIX, NEW_TEST, APPEND_BY_EDIT) };
  const shellRan = results.some(({ name, isError }) => name === "bash" && !isError);
  return shellRan ? submitWork() : calls(APPEND_BY_SHELL);
}

/** Follows a task as a client would, from the last event that it has, until the stream ends or breaks. */
async function follow(id, heard, onEvent = () => {}) {
  const headers = { "last-event-id": String(heard.at(-1)?.id ?? 0) };
  try {
    for await (const event of readEvents(await stage.product.request(`/agent/task/${id}/events`, undefined, headers))) {
      heard.push(event);
      onEvent();
    }
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
  }
}

async function crash(signal = "SIGKILL") {
  const children = descendantsOf(stage.product.pid());
  const exitCode = await stage.product.kill(signal);
  await stage.product.revive();
  await expect.poll(() => children.filter(isAlive)).toEqual([]);
  return exitCode;
}

/** Each conversation's requests, by the turn that they ask for. */
const turnsAsked = (requests) => requests.map((request) => `${request.submitTool} ${turnOf(request)}`);

test(`${KILLS} kills at random moments change nothing of a task's result`, { timeout: 400_000 }, async () => {
  const { product } = stage;
  const calm = await stage.play({ executor: [executor] }, { repo: temporaryRepository(FILES) });
  const calmEvents = await product.events(calm.id);
  const treeOf = async ({ id, repo }) => git(repo, "rev-parse", `${(await product.task(id)).result.branch}^{tree}`);
  expect(git(calm.repo, "show", `${calmEvents.at(-1).data.branch}:log.txt`)).toBe("start\nedited\nshell");

  // A moment is a little after one of the next few events, so that the kills spread over the task on any machine.
  for (let kills = 0; kills < KILLS; ) {
    const repo = temporaryRepository(FILES);
    const before = checkoutState(repo);
    const task = await stage.play({ executor: [executor] }, { repo });
    const [heard, moments] = [[], []];
    while (heard.at(-1)?.type !== "complete" && kills < KILLS) {
      const due = gate();
      const dueAt = heard.length + randomInt(1, Math.ceil(calmEvents.length / 2));
      const following = follow(task.id, heard, () => heard.length >= dueAt && due.open());
      await Promise.race([due.opened.then(() => setTimeout(randomInt(60))), following]);
      expect(heard.at(-1)?.type).not.toBe("error");
      if (heard.at(-1)?.type === "complete") break;
      moments.push({ afterEvent: heard.at(-1)?.id, asked: task.requests().length });
      await crash();
      await following;
      kills++;
    }
    await follow(task.id, heard);

    const story = `Killed at ${JSON.stringify(moments)}`;
    expect(await product.task(task.id), story).toMatchObject({ status: "complete", proof: { verdict: "proven" } });
    expect(await treeOf(task), story).toBe(await treeOf(calm));
    expect(git(repo, "rev-list", "--count", "--branches"), story).toBe("2");
    expect(checkoutState(repo), story).toEqual(before);
    expect(heard, story).toEqual(await product.events(task.id));
    // Only a call that was in flight is made again: straight away, and at most once for each kill.
    const asked = turnsAsked(task.requests());
    const withoutRepeats = asked.filter((turn, place) => turn !== asked[place - 1]);
    expect(withoutRepeats, story).toEqual([...new Set(asked)]);
    expect(asked.length - withoutRepeats.length, story).toBeLessThanOrEqual(moments.length);
  }
  await expect.poll(() => descendantsOf(product.pid())).toEqual([]);
  await expect.poll(() => readdirSync(join(product.home, "workspaces"))).toEqual([]);
});

test.each([
  ["SIGKILL", null],
  ["SIGTERM", 0],
])(
  "%s in the middle of a reply keeps the edits and the cost, and asks again for that reply alone",
  async (signal, exitCode) => {
    const billed = (reply) => ({ ...reply, usage: { input: 1000, cacheRead: 0, cacheWrite: 0, output: 100 } });
    const replies = [{ text: "Nearly there", ...submitWork(), hold: new Promise(() => {}) }, billed(submitWork())];
    const { id, repo, requests } = await stage.play(
      { executor: [billed(calls(FIX)), billed(calls(APPEND_BY_EDIT)), () => replies.shift()] },
      { repo: temporaryRepository(FILES), workflow: "quick" },
    );
    await expect.poll(() => requests().length).toBe(3);
    const { cost } = await stage.product.task(id);

    expect(await crash(signal)).toBe(exitCode);
    const task = await stage.product.settled(id);
    expect(task.tokensUsed).toBe(3300);
    expect(task.cost / cost).toBeCloseTo(3 / 2);
    expect(git(repo, "show", `${task.result.branch}:sum.js`)).toContain("a + b");
    expect(git(repo, "show", `${task.result.branch}:log.txt`)).toBe("start\nedited");
    expect(requests().map(turnOf)).toEqual([0, 1, 2, 2]);
    expect(requests()[3].raw).toBe(requests()[2].raw);
  },
);

test("a reply that was recorded is not asked for again, and its command is reported as interrupted", async () => {
  const { id, requests } = await stage.play(
    { executor: [calls(FIX, bash("echo running; sleep 600")), submitWork()] },
    { workflow: "quick" },
  );
  for await (const { data } of readEvents(await stage.product.request(`/agent/task/${id}/events`))) {
    if (data.output?.includes("running")) break;
  }

  await crash();
  expect((await stage.product.settled(id)).result.filesChanged).toMatchObject([{ path: "sum.js" }]);
  expect(requests().map(turnOf)).toEqual([0, 1]);
  expect(heardIn(requests()[1])).toContain("was interrupted");
});

test("a wait is still open after a kill, and takes its answer", async () => {
  const { id } = await stage.play({}, { mode: "plan", checks: [] });
  const { waiting } = await stage.product.settled(id);
  await crash();
  await stage.product.answer(id, "approve", { waitingId: waiting.id });
  expect(await stage.product.settled(id)).toMatchObject({ status: "complete" });
});
