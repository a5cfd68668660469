import fc from "fast-check";
import { expect, test } from "vitest";
import { loadWorkflow } from "../../context/workflow-files.ts";
import { loadLoopTeam } from "../../loop/for-task.ts";
import { LoopProgress, TaskOptions } from "../../protocol/index.ts";
import { runStarted } from "../../testing/runs.ts";
import { requireResumable } from "../answers.ts";
import { decide } from "../decide.ts";
import { project } from "../public-events.ts";
import { reduce } from "../reduce.ts";
import { settle } from "../settle.ts";
import { currentAgent } from "../state.ts";
import { calling, ENDED, telling } from "../swarm/testing.ts";
import { openBoard, progressOf } from "./board.ts";
import { handOffEvents } from "./moves.ts";
import { submitTools } from "./state.ts";

const workflow = await loadWorkflow("/nowhere", "loop");
const teamOf = async (team?) =>
  (await loadLoopTeam({ files: new Map() }, { workflow, options: TaskOptions.parse({ task: "x", loop: { team } }) }))
    .loop;
const DEFAULT = await teamOf();
const tool = (name) => ({ name, params: [] });

/** A loop with no world around it. The test plays the agents and the proof. */
class PaperLoop {
  log = [];
  state = null;

  constructor(team = DEFAULT, progress?) {
    const prepared = { base: {}, settings: { setup: null, checks: [] }, sandbox: "none", notices: [], loop: team };
    this.append(runStarted({ workflow, options: { loop: { progress } } }), { type: "project_prepared", prepared });
  }

  append(...bodies) {
    const { state, events } = settle(this.state, bodies, 0);
    this.state = state;
    this.log.push(...events);
    const [effect] = decide(state);
    const told = effect && telling(effect, state);
    if (told) this.append(...told);
  }

  /** Who is at work, and what woke it. */
  get turn() {
    const { visit, loop } = this.state;
    return `${visit.member}: ${loop.board.seats.get(visit.member).inbox.map(({ tool }) => tool)}`;
  }

  get tasks() {
    return this.state.loop.board.tasks.map(({ title, status }) => `${title} ${status}`);
  }

  call(...calls) {
    for (const [name, input = {}] of calls.map((call) => [call].flat())) {
      this.append(calling(name));
      const own = currentAgent(this.state).member.tools.find((each) => each.name === name);
      if (own) this.append(ENDED, ...handOffEvents(this.state, own, input));
      else this.append({ ...ENDED, submission: { tool: "sign_off", input: { summary: "Done." } } });
    }
    return this;
  }

  end(...outcomes) {
    for (const outcome of outcomes) this.append({ type: "action_ended", outcome });
    return this;
  }

  babble() {
    for (let reply = 0; reply < 3; reply++) this.append(calling(null));
    return this;
  }

  resume() {
    requireResumable(this.state);
    this.append({ type: "run_resumed", corrections: {}, model: this.state.model });
    return this;
  }
}

const plan = (...tasks) => ["planTasks", { tasks }];
const underWay = () => new PaperLoop().call(plan("one", "two"), "approvePlan");
const FAILS = ["taskImplemented", "testsFailed"];
const PASSES = ["taskImplemented", "testsPassed"];

test("the default team takes each task through the coder, the tester and the supervisor", () => {
  const loop = new PaperLoop();
  const turns = [plan("one", "two"), "approvePlan", "askPlanner", "answerQuestion", ...PASSES, "acceptTask"].map(
    (call) => loop.call(call).turn,
  );
  expect(turns).toEqual([
    "supervisor: planTasks",
    "coder: approvePlan",
    "planner: askPlanner",
    "coder: answerQuestion",
    "tester: taskImplemented",
    "supervisor: testsPassed",
    "coder: acceptTask",
  ]);
  expect(loop.call(...PASSES, "acceptTask").turn).toBe("supervisor: tasks_done");
  expect(loop.call("sign_off").end("proven", "delivered").state).toMatchObject({
    ended: "complete",
    result: { summary: "Done." },
  });
  expect(loop.tasks).toEqual(["one done", "two done"]);
});

test("only the closer is offered the sign-off", () => {
  const loop = new PaperLoop();
  expect(submitTools(currentAgent(loop.state))).toEqual(["planTasks", "answerQuestion"]);
  expect(submitTools(currentAgent(loop.call(plan("one")).state))).toContain("sign_off");
});

test("the third failed iteration goes to the planner, whoever found it, and a new plan counts anew", () => {
  const loop = underWay().call(...FAILS, ...PASSES, "rejectTask");
  expect(loop.turn).toBe("coder: rejectTask");
  expect(loop.call(...FAILS).turn).toBe("planner: task_stuck");
  expect(loop.call(plan("half", "rest"), "approvePlan", ...FAILS).turn).toBe("coder: testsFailed");
  expect(loop.tasks).toEqual(["one replaced", "two replaced", "half open", "rest open"]);
});

test("a failing proof refuses every sign-off, and a closer who insists is passed over", () => {
  const loop = new PaperLoop().call(plan("one"));
  for (let round = 0; round < 10; round++) {
    expect(loop.call("sign_off").end("failed").turn).toBe("supervisor: refused");
    expect(loop.call("sign_off").end("failed").turn).toBe("planner: refused");
    loop.call(plan("one"));
  }
  expect(loop.state.ended).toBeNull();
});

test("hand-offs that change nothing lead to a replan, and a changed file puts that off", () => {
  const loop = underWay();
  const chat = (rounds) => loop.call(...Array(rounds).fill(["askPlanner", "answerQuestion"]).flat());
  chat(10).append({ type: "checkpoint_saved", hash: "new" });
  expect(chat(15).turn).toBe("coder: answerQuestion");
  expect(loop.call("taskImplemented").turn).toBe("planner: stalled");
});

test("an agent that gets nowhere starts afresh, then the planner is asked, and six such turns take the person", () => {
  const loop = underWay();
  expect(loop.babble().turn).toBe("coder: approvePlan,turn_failed");
  expect(loop.state.conversations.get("coder").entries).toHaveLength(1);
  expect(loop.babble().turn).toBe("planner: turn_failed");
  expect(loop.babble().babble().babble().state.ended).toBeNull();
  expect(loop.babble().state.error).toMatchObject({
    code: "stuck",
    message: expect.stringContaining("called no tool"),
  });
  expect(loop.resume().call(plan("less")).turn).toBe("supervisor: planTasks");
});

test("subscribers take their turns in order, each once, with all that has come meanwhile", async () => {
  const agents = [
    { name: "Judge", closes: true, subscribesTo: ["poet", "critic"], tools: [] },
    { name: "critic", subscribesTo: ["poet.verse"], tools: [tool("remark")] },
    { name: "poet", starts: true, subscribesTo: ["Judge"], tools: [tool("verse")] },
  ];
  const loop = new PaperLoop(await teamOf({ name: "poets", agents: [agents[1], agents[0], agents[2]] }));
  expect(loop.turn).toBe("poet: goal");
  expect(loop.call("verse", "remark").turn).toBe("Judge: verse,remark");
  expect(loop.call("sign_off").end("failed").turn).toBe("poet: refused");
});

test("a team with nobody left to wake is reported, and a resume or a message sets it going", async () => {
  const agents = [
    { name: "poet", subscribesTo: [], tools: [tool("verse")] },
    { name: "supervisor", subscribesTo: [], tools: [] },
  ];
  const loop = new PaperLoop(await teamOf({ name: "poets", agents })).call("verse");
  expect(loop.state.error).toMatchObject({
    code: "stuck",
    recoverable: true,
    message: /subscribes to verse of the poet/,
  });
  expect(loop.resume().turn).toBe("poet: resumed");
  loop.call("verse").append({ type: "message_sent", text: "Again." });
  expect(loop.turn).toBe("poet: message");
});

test("a cancelled loop resumes at the same turn, and a message to a finished one reaches the planner", () => {
  const loop = underWay();
  loop.append({ type: "run_cancelled", reason: "" });
  expect(loop.resume().turn).toBe("coder: approvePlan");
  loop.call(...PASSES, "sign_off").end("proven", "delivered");
  expect(loop.tasks).toEqual(["one done", "two replaced"]);
  loop.append({ type: "message_sent", text: "More." });
  expect(loop.turn).toBe("planner: message");
});

test("a loop that goes on from between a sign-off and its proof asks the closer again", () => {
  const { board } = underWay().call(...PASSES, "sign_off").state.loop;
  expect(new PaperLoop(DEFAULT, progressOf(board)).turn).toBe("supervisor: resumed");
});

test("every change of an agent's state is a public event", () => {
  const loop = underWay();
  const before = loop.log.length;
  loop.append({ type: "loop_changed", change: { kind: "add_memory", agent: "tester", text: "Slow suite." } });
  loop.append({ type: "loop_changed", change: { kind: "remove_task", id: 2 } });
  loop.append({ type: "loop_changed", change: { kind: "update_task", id: 1, title: "uno" } });
  let projection = null;
  const told = loop.log.flatMap((event, place) => {
    projection = project(projection, event);
    return place < before ? [] : projection.events.map(({ data }) => data);
  });
  expect(told).toMatchObject([
    { changes: [{ source: "tester", type: "added", kind: "memory" }], agents: { tester: { memory: ["Slow suite."] } } },
    { changes: [{ source: "planner", type: "removed", object: { title: "two" } }] },
    { changes: [{ type: "modified", object: { title: "uno" } }], agents: { coder: { tasks: [{ title: "uno" }] } } },
  ]);
});

test("whatever the agents call, somebody is at work, the log folds to the same state, and a snapshot loses nothing", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(), { maxLength: 60, size: "max" }), (choices) => {
      const loop = new PaperLoop();
      for (const choice of choices) {
        const names = submitTools(currentAgent(loop.state));
        const name = names[choice % names.length];
        if (choice % 11 === 0 && loop.state.loop.failedTurns < 4) loop.babble();
        else loop.call([name, { tasks: ["a", "b"] }]);
        if (loop.state.visit.step === "prove") loop.end("failed");
        expect(decide(loop.state)).toMatchObject([{ kind: "call_model" }]);
      }
      expect(loop.log.reduce(reduce, null)).toEqual(loop.state);
      const progress = LoopProgress.parse(progressOf(loop.state.loop.board));
      const again = new PaperLoop(DEFAULT, progress);
      expect(again.turn).toBe(loop.turn);
      expect(progressOf(openBoard(Object.values(progress.agents), { progress }))).toEqual(progress);
    }),
    { numRuns: 30 },
  );
});

test("the state is no larger after 1,000 hand-offs than after 200", () => {
  const loop = underWay();
  const largestOver = (rounds) => {
    const sizes = Array.from({ length: rounds }, () => {
      loop.append({ type: "checkpoint_saved", hash: String(loop.log.length) });
      const { state } = loop.call(...FAILS, ...FAILS, ...FAILS, plan("a", "b", "c", "d", "e"), "approvePlan");
      return JSON.stringify(state, (_, value) => (value instanceof Map ? [...value] : value)).length;
    });
    return Math.max(...sizes);
  };
  const early = largestOver(25);
  expect(largestOver(100)).toBeLessThan(early * 1.1);
  expect(loop.state.loop.board.handOffs).toBeGreaterThan(1000);
});
