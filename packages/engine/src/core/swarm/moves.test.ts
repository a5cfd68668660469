import { expect, test } from "vitest";
import { messageEvents } from "../answers.ts";
import { failure } from "../failure.ts";
import { currentModel } from "../state.ts";
import { firingsFor } from "../triggers.ts";
import { keeperOf } from "./ownership.ts";
import { faultsAmong, specsOf } from "./plan.ts";
import { calling, ENDED, PaperSwarm, step } from "./testing.ts";

const query = (from, to) => ({ type: "mail_sent", mail: { from, to, recipients: [to], type: "query", text: "?" } });
const kinds = (swarm, id) => swarm.effectsOf(id).map(({ kind }) => kind);
const ruledBy = (trigger) => ({
  protocols: [{ name: "house", version: "1", constraints: [], triggers: [{ times: 2, ...trigger }] }],
});

test.each([
  [[step("a", { files: ["src/**"] }), step("b", { files: ["SRC/b.js"] })], "both own src/**"],
  [[step("a", { tables: ["users"] }), step("b", { tables: ["Users"] })], "both own users"],
  [[step("a", { endpoints: ["GET /a"] }), step("b", { endpoints: ["GET /a"] })], "both own GET /a"],
  [[step("a", { components: ["Nav"] }), step("b", { components: ["Nav"] })], "both own Nav"],
  [[step("a", { files: ["src/*.js"] })], "pattern"],
  [[step("a", { dependsOn: ["a"] })], "a → a"],
  [[step("A b"), step("a-b")], '"a-b" is taken'],
  [[step("Senior")], '"senior" is taken'],
  [[step("a", { needs: ["x"] })], "no unit publishes"],
])("the plan %j is faulty", (steps, reason) => {
  expect(faultsAmong(specsOf({ steps }, {}))).toEqual([expect.stringContaining(reason)]);
});

test("names that only begin alike are no double ownership", () => {
  expect(faultsAmong(specsOf({ steps: [step("a", { files: ["src"] }), step("b", { files: ["src2"] })] }, {}))).toEqual(
    [],
  );
});

test("a unit that is taken up again has heard what the person said while it was done", () => {
  const swarm = new PaperSwarm([step("a"), step("b")]);
  swarm.finish("a");
  swarm.append(undefined, ...messageEvents(swarm.state, { text: "Use tabs." }));
  expect(swarm.lane("a").ended).toBe("complete");
  swarm.append("a", { type: "unit_reopened" });
  swarm.brief("a");
  expect(swarm.log.filter(({ lane }) => lane === "a").map(({ reason }) => reason)).toContain("message");
});

test("a lane whose routes go round with nothing done fails the task, and not the worker", () => {
  const swarm = new PaperSwarm([step("a"), step("b", { dependsOn: ["a"] })]);
  const lane = swarm.state.swarm.lanes.get("b");
  const steps = { preflight: { ...lane.workflow.steps.preflight, next: "preflight" } };
  lane.workflow = { ...lane.workflow, steps: { ...lane.workflow.steps, ...steps } };
  swarm.finish("a");
  expect(swarm.state.error.message).toContain("goes round");
});

test("a locked path is its holder's for as long as it works", () => {
  const swarm = new PaperSwarm([step("a", { locks: ["package.json"] }), step("b")]);
  expect(keeperOf(swarm.lane("b"), "package.json")).toBe("a");
  swarm.finish("a");
  expect(keeperOf(swarm.lane("b"), "package.json")).toBeNull();
});

test("in a ring of questions, the one that was asked last is awake", () => {
  const swarm = new PaperSwarm([step("a"), step("b"), step("c")]);
  for (const [from, to] of ["ab", "bc", "ca"]) swarm.turn(from, "message", ENDED, query(from, to));
  swarm.brief("a");
  expect(["a", "b", "c"].map((id) => kinds(swarm, id))).toEqual([["call_model"], ["timer"], ["timer"]]);
});

test.each([
  ["is done", (swarm) => swarm.submit("b")],
  ["stays silent", (swarm) => swarm.ring("a")],
])("an agent stops waiting when the one that it asked %s", (_, happen) => {
  const swarm = new PaperSwarm([step("a"), step("b")]);
  swarm.turn("a", "message", ENDED, query("a", "b"));
  happen(swarm);
  swarm.brief("a");
  expect(kinds(swarm, "a")).toEqual(["call_model"]);
  expect(swarm.state.swarm.mail.at(-1)).toMatchObject({ from: "engine", to: "a", type: "response" });
});

test("the oldest wait is shown and answered first, and the other lanes go on", () => {
  const swarm = new PaperSwarm([step("a"), step("b"), step("c")]);
  for (const id of ["b", "a"]) swarm.turn(id, "ask", { type: "wait_opened", wait: { kind: "question", question: id } });
  expect([swarm.state.wait.unit, kinds(swarm, "c")]).toEqual(["b", ["brief"]]);
  swarm.append(undefined, ...messageEvents(swarm.state, { text: "Yes." }));
  expect([swarm.state.wait.unit, swarm.lane("b").visit.calls[0].answer.text]).toEqual(["a", "Yes."]);
});

test.each([
  ["escalate", ["advise"]],
  ["retry", ["work", "work", "work", "advise"]],
  ["notify", ["work", "advise"]],
])("a failed check that triggers %s leads to %j", (action, steps) => {
  const swarm = new PaperSwarm([step("a")], ruledBy({ on: "test_failure", action }));
  const reached = steps.map(() => {
    swarm.submit("a");
    const fired = firingsFor(swarm.lane("a"), "test_failure").map((firing) => ({ type: "trigger_fired", firing }));
    swarm.append("a", ...fired, { type: "action_ended", outcome: "failed" });
    return swarm.lane("a").visit.step;
  });
  expect(reached).toEqual(steps);
});

test.each([
  ["escalate", { step: "advise", conversations: 0, error: undefined }],
  ["retry", { step: "work", conversations: 0, error: undefined }],
  ["notify", { step: "work", conversations: 1, error: undefined }],
  ["abort", { step: "work", conversations: 1, error: "protocol_abort" }],
])("an agent's timeout can %s", (action, expected) => {
  const swarm = new PaperSwarm([step("a")], ruledBy({ on: "timeout", seconds: 30, action }));
  swarm.brief("a");
  swarm.ring("a");
  const { visit, conversations } = swarm.lane("a");
  expect(swarm.now).toBe(30_000);
  expect(swarm.state.swarm.units.get("a").setback?.kind).toBe(conversations.size === 0 ? "agent" : undefined);
  expect({ step: visit.step, conversations: conversations.size, error: swarm.state.error?.code }).toEqual(expected);
});

const submitting = (tool, input) => ({ ...ENDED, submission: { tool, input } });
const planning = (steps) => submitting("submit_plan", { summary: "", steps, risks: [] });

function failUntil(swarm, id, wanted) {
  while (swarm.lane(id).visit.step !== wanted) swarm.append(id, { type: "attempt_failed", message: "Stuck." });
}

test("after a rewind, a rejection goes to the integrator and wakes no unit", () => {
  const swarm = new PaperSwarm([step("a", { files: ["a"] }), step("b")]);
  swarm.finish("a");
  swarm.append(undefined, { type: "run_rewound", toSeq: 1, messages: 0, step: "accept" });
  const answered = { type: "wait_answered", approved: true, text: "" };
  swarm.append(undefined, answered, { type: "step_entered", step: "review", counter: null });
  const review = { approved: false, issues: [{ path: "a", message: "" }], suggestions: [] };
  const talk = { type: "conversation_started", system: "", tools: [] };
  swarm.append(undefined, talk, calling("submit_review"), submitting("submit_review", review));
  expect([swarm.state.visit.step, swarm.lane("a").ended, swarm.lane("b").ended]).toEqual([
    "mend",
    "complete",
    "cancelled",
  ]);
});

test("a message that a finished unit could not act on goes to the integrator", () => {
  const swarm = new PaperSwarm([step("a"), step("b")]);
  swarm.finish("a");
  swarm.append(undefined, ...messageEvents(swarm.state, { text: "Rename a's function." }));
  swarm.finish("b");
  expect(swarm.state.visit.step).toBe("mend");
});

test("the parts of a split keep the person's answer, and a signature that they change has its consumer checked after them", () => {
  const offer = (signature) => ({ publishes: [{ name: "f", signature }] });
  const swarm = new PaperSwarm([step("maker", offer("f(a)")), step("user", { needs: ["f"] })]);
  swarm.finish("user");
  failUntil(swarm, "maker", "help");
  swarm.append(undefined, ...messageEvents(swarm.state, { text: "Split it." }));
  failUntil(swarm, "maker", "oversee");
  swarm.turn("maker", "submit_plan", planning([step("one", offer("f(a, b)")), step("two")]));
  expect(swarm.lane("two").messages).toMatchObject([{ text: "Split it." }]);
  expect(swarm.state.swarm.mail).toMatchObject([{ from: "one", to: "user", text: "f(a, b)" }]);
  expect(swarm.lane("user").ended).toBe("complete");
  swarm.finish("one");
  expect(swarm.lane("user").visit.step).toBe("work");
});

test("a key that is given on resuming reaches an agent on a routed model", () => {
  const swarm = new PaperSwarm([step("a")]);
  const { model } = swarm.state;
  const routed = { ...model, ref: { ...model.ref, id: "another" } };
  swarm.append("a", { type: "conversation_started", system: "", tools: [], model: routed });
  swarm.append(undefined, failure("provider_error", "Wrong key."));
  swarm.append(undefined, { type: "run_resumed", corrections: {}, model: { ...model, ownKey: "new" } });
  expect(currentModel(swarm.lane("a")).ownKey).toBe("new");
});

test("a file can't take the place of a folder in which another unit owns something", () => {
  expect(keeperOf(new PaperSwarm([step("a"), step("b", { files: ["src/b.js"] })]).lane("a"), "src")).toBe("b");
});

test("a rejected unit holds no lock, and a lock's time stands still with the task", () => {
  const locks = ["db"];
  const swarm = new PaperSwarm([step("bad", { title: "", locks }), step("a", { locks }), step("b", { locks })]);
  swarm.append(undefined, failure("provider_error", "Down."));
  swarm.now = 1_000_000;
  swarm.append(undefined, { type: "run_resumed", corrections: {}, model: swarm.state.model });
  swarm.ring("a");
  expect(swarm.now).toBe(1_060_000);
});

test("a unit's sub-agents count against its visit and against the task's budget", () => {
  const swarm = new PaperSwarm([step("a")]);
  const usage = { input: 700, cacheRead: 0, cacheWrite: 0, output: 300 };
  swarm.brief("a");
  swarm.append("a", { type: "aside_answered", key: "k", aside: {}, text: "Yes.", usage, cost: null });
  expect(swarm.state.usage).toEqual(usage);
  expect([...swarm.lane("a").visit.asides]).toEqual([["k", "Yes."]]);
});
