import { LoopSnapshot } from "@proofloop/engine/protocol";
import { git, temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { expect, test } from "vitest";
import { call, calls, heardIn, memberOf } from "./support/agents.ts";
import { ACCEPTS, APPROVES, CODES, plans, SIGNS_OFF, says, scene, TESTS } from "./support/loop.ts";
import { useStage } from "./support/stage.ts";
import { FIX, FIXED_SUM, NEW_TEST } from "./support/sum.ts";

const stage = useStage();

test("the default team waits out an outage, and hands a proven branch over", async () => {
  // More tries than any other workflow makes, and then a longer wait than any other takes.
  const waits = [0, 0, 0, 0, 0, 0, 0, 3600];
  const { id, repo, requests } = await stage.play(
    scene(
      plans("Make sum add"),
      APPROVES,
      ["coder", () => (waits.length > 0 ? { httpError: { status: 429, retryAfter: waits.shift() } } : CODES[1])],
      TESTS,
      ACCEPTS,
      SIGNS_OFF,
    ),
    { workflow: "loop" },
  );
  const delays = async () => {
    const stream = await (await stage.product.request(`/agent/task/${id}/events?until=now`)).text();
    return [...stream.matchAll(/"delayMs":(\d+)/g)].map(([, ms]) => Number(ms));
  };
  await expect.poll(delays).toEqual([0, 0, 0, 0, 0, 0, 1000, 300_000]);
  expect(await stage.product.call(`POST /agent/task/${id}/cancel`, {})).toMatchObject({ status: "cancelled" });
  await stage.product.call(`POST /agent/task/${id}/resume`, {});
  const task = await stage.product.settled(id);
  expect(task).toMatchObject({
    status: "complete",
    proof: { verdict: "proven" },
    result: { summary: "sum adds." },
    loop: { team: "default-workflow", agent: null, handOffs: 5, tasksDone: 1, tasksOpen: 0 },
  });
  expect(git(repo, "show", `${task.result.branch}:sum.js`)).toBe(FIXED_SUM.trim());
  const events = await stage.product.events(id);
  expect(
    events.filter(({ type }) => type === "hand_off").map(({ data }) => `${data.from} ${data.tool} ${data.to}`),
  ).toEqual([
    "null goal planner",
    "planner planTasks supervisor",
    "supervisor approvePlan coder",
    "coder taskImplemented tester",
    "tester testsPassed supervisor",
    "supervisor acceptTask ",
    "null tasks_done supervisor",
    "supervisor sign_off ",
  ]);

  const tester = requests("teammate").find((request) => memberOf(request) === "tester");
  expect(tester.toolNames).toEqual(expect.arrayContaining(["bash", "edit", "testsPassed", "testsFailed"]));
  expect(tester.toolNames).not.toContain("sign_off");
  expect(heardIn(tester)).toContain("- [current] Make sum add");
  expect(heardIn(tester)).toContain('<hand_off from="coder" tool="taskImplemented">\nsummary: Turned the sign.\n');
});

test("a snapshot carries the files, the notes and the tokens to a new task, whose team may differ", async () => {
  const writer = { name: "writer", subscribesTo: [], tools: [{ name: "wrote", params: [] }] };
  const editor = { name: "editor", subscribesTo: ["writer.stuck"], tools: [], closes: true };
  writer.tools.push({ name: "stuck", params: [] });
  const {
    id,
    repo: first,
    requests,
  } = await stage.play(
    scene(
      says("writer", "wrote", {}, FIX, call("note", { text: "The sign was wrong." })),
      says("writer", "wrote", {}, NEW_TEST),
      ["editor", calls(call("sign_off", { summary: "Fine." }))],
    ),
    { workflow: "loop", loop: { team: { name: "press", agents: [writer, editor] } } },
  );
  const stuck = await stage.product.settled(id);
  expect(stuck.error).toMatchObject({ code: "stuck", recoverable: true });
  expect(stuck.error.message).toContain("subscribes to wrote of the writer");

  const change = { kind: "add_goal", agent: "writer", text: "Write a test too." };
  expect(await stage.product.call(`POST /agent/task/${id}/loop`, change)).toMatchObject({ httpStatus: 200 });
  expect(await stage.product.call(`POST /agent/task/${id}/loop`, { ...change, agent: "printer" })).toMatchObject({
    httpStatus: 400,
    error: { message: 'There is no agent "printer". The agents are: writer, editor.' },
  });

  const snapshot = LoopSnapshot.parse(await stage.product.call(`GET /agent/task/${id}/loop`));
  snapshot.team.agents[1].subscribesTo = ["writer"];
  const repo = temporaryRepository({});
  git(repo, "fetch", "--quiet", first, snapshot.base.commit);
  const next = await stage.product.call("POST /agent/loops", { snapshot, repo });
  expect(next).toEqual({ httpStatus: 202, id: expect.any(String) });
  const task = await stage.product.settled(next.id);
  expect(task).toMatchObject({ status: "complete", proof: { verdict: "proven" }, loop: { handOffs: 2 } });
  expect(task.tokensUsed).toBeGreaterThan(stuck.tokensUsed);
  expect(git(repo, "show", `${task.result.branch}:sum.js`)).toBe(FIXED_SUM.trim());
  expect(heardIn(requests("teammate")[1])).toMatch(/Write a test too\..*The sign was wrong\./s);
});

test("a rewind takes back the tasks and the notes along with the files", async () => {
  const { id, requests } = await stage.play(
    scene(
      plans("Make sum add"),
      APPROVES,
      CODES,
      says("tester", "testsPassed", { evidence: "It passes." }, NEW_TEST, call("note", { text: "It has a test." })),
      ACCEPTS,
      SIGNS_OFF,
      says("planner", "answerQuestion", { answer: "Carry on." }),
      says("coder", "taskImplemented", { summary: "The sign is right." }),
      TESTS,
      ACCEPTS,
      SIGNS_OFF,
    ),
    { workflow: "loop" },
  );
  await stage.product.settled(id);
  const fixed = (await stage.product.events(id)).find(({ type }) => type === "file_diff");
  await stage.product.call(`POST /agent/task/${id}/rewind`, { seq: Math.floor(fixed.id / 10) });
  expect(await stage.product.call(`GET /agent/task/${id}/loop`)).toMatchObject({
    files: [{ path: "sum.js" }],
    agents: { planner: { tasks: [{ title: "Make sum add", status: "open" }] }, tester: { memory: [] } },
  });

  await stage.product.answer(id, "message", { text: "Test it anew." });
  expect(await stage.product.settled(id)).toMatchObject({ status: "complete", loop: { tasksDone: 1, tasksOpen: 0 } });
  expect(heardIn(requests("teammate")[6])).toContain("- [current] Make sum add");
});
