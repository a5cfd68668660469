import fc from "fast-check";
import { expect, test } from "vitest";
import { isProblem } from "../../protocol/index.ts";
import { approval, cancellation, messageEvents, reopening, requireResumable } from "../answers.ts";
import { stepsBetween } from "../checkpoints.ts";
import { decide } from "../decide.ts";
import { failure } from "../failure.ts";
import { project } from "../public-events.ts";
import { currentAgent } from "../state.ts";
import { activeUnits, changesOf, standingUnits, unitOf } from "./state.ts";
import { calling, ENDED, PaperSwarm, step, telling } from "./testing.ts";

const pick = (luck, choices) => choices[luck % choices.length];
const fileChanged = (path, after) => ({ type: "file_changed", change: { path, before: null, after }, diff: "" });
const submitted = (tool, input) => [{ ...ENDED, submission: { tool, input } }];

/** Each write makes a new file in a folder that its unit owns, so every one of them must be there in the end. */
function write(lane, written) {
  const path = `${unitOf(lane).spec.files[0]}/${lane.seq}`;
  written.add(path);
  return [fileChanged(path, { blob: path, mode: "100644" }), { type: "checkpoint_saved", hash: path }, ENDED];
}

function mail(lane, luck) {
  const from = lane.lane.id;
  const to = pick(
    luck >> 1,
    ["senior", ...lane.lane.run.swarm.units.keys()].filter((id) => id !== from),
  );
  const fields = pick(luck >> 4, [{ type: "query" }, { type: "response" }, { type: "notify", interface: "api" }]);
  return [
    ENDED,
    { type: "mail_sent", mail: { from, to, recipients: to === "senior" ? [] : [to], text: "", ...fields } },
  ];
}

function replan(lane, luck) {
  const { id, files } = unitOf(lane).spec;
  const parts = ["x", "y"].map((part) => step(`${id}${part}`, { files: [`${files[0]}/${part}`] }));
  return submitted("submit_plan", { summary: "", risks: [], steps: luck % 2 ? parts : [step(id, { files })] });
}

function toolEvents(state, luck, written) {
  const [{ name, answer }] = state.visit.calls;
  if (name === "write") return write(state, written);
  if (name === "message") return mail(state, luck);
  if (name === "submit_plan") return replan(state, luck);
  if (name === "submit_work") return submitted(name, { summary: "", claims: [] });
  if (name === "ask") return [answer ? ENDED : { type: "wait_opened", wait: { kind: "question", question: "?" } }];
  const issues = [{ path: pick(luck, [...state.files.keys(), "nobody's"]), message: "" }];
  return submitted(name, { approved: luck % 2 === 0, issues, suggestions: [] });
}

function integration(lane, luck) {
  const landed = lane.lane.run.files;
  const own = stepsBetween(unitOf(lane).origin, lane.files);
  const theirs = [...landed.values()].filter(({ path }) => !lane.files.has(path));
  const synced = [...theirs.map(({ path, after }) => fileChanged(path, after)), { type: "unit_synced" }];
  const outcome = pick(luck, ["merged", "merged", "failed", "merge_required", "escalate", "first_writer_wins"]);
  const landing = [
    ...own.map(({ path, after }) => ({ ...fileChanged(path, after), lane: undefined })),
    { type: "checkpoint_saved", hash: `${lane.seq}`, lane: undefined },
    { type: "unit_landed" },
  ];
  return [...synced, ...(outcome === "merged" ? landing : []), { type: "action_ended", outcome }];
}

/** What the world may make of an effect. With a luck of 0, all goes well. */
function outcomeOf(effect, state, luck, written) {
  switch (effect.kind) {
    case "call_model": {
      const { submit, tools } = currentAgent(state);
      const others = unitOf(state) ? ["write", "write", "message", "ask"].filter((tool) => tools.includes(tool)) : [];
      return [calling(pick(luck, [submit, submit, submit, null, ...others]))];
    }
    case "run_tool":
      return toolEvents(state, luck, written);
    case "report_stopped":
      return [ENDED];
    case "timer":
      return [effect.event];
    case "prove_again":
      return [{ type: "proof_recorded", proof: { verdict: "proven", checkpoint: state.checkpoint ?? "none" } }];
    case "act": {
      if (effect.action === "integrate") return integration(state, luck);
      const outcomes = { check: ["passed", "failed", "failed"], prove: ["proven", "failed"], deliver: ["delivered"] };
      return [{ type: "action_ended", outcome: pick(luck, outcomes[effect.action]) }];
    }
    default:
      return telling(effect, state);
  }
}

const INTERRUPTIONS = {
  crash: () => [{ type: "lease_taken" }],
  cancel: cancellation,
  fail: (state) => (state.ended ? [] : [failure("provider_error", "No.")]),
  message: (state) => messageEvents(state, { text: "Go on." }),
  approve: (state) => approval(state),
  reopen: reopening,
  resume(state) {
    requireResumable(state);
    return [{ type: "run_resumed", corrections: {}, model: state.model }];
  },
};

function checkInvariants({ swarm, ended, wait, ...run }, effects, maxAgents) {
  if (!ended && !wait && effects.length === 0) throw new Error(`It has stalled at ${run.seq}.`);
  const active = activeUnits(swarm);
  if (active.length > maxAgents) throw new Error("Too many agents are at work.");
  const locks = active.flatMap(
    ({ spec, expiredLocks }) => spec.locks?.filter((lock) => !expiredLocks.includes(lock)) ?? [],
  );
  if (new Set(locks).size < locks.length) throw new Error("Two units hold one lock.");
  if (effects.filter(({ action }) => action === "integrate").length > 1) throw new Error("Two units land at once.");
}

function checkStart({ swarm }, id) {
  for (const other of swarm.units.get(id).spec.dependsOn) {
    expect(swarm.lanes.get(other).ended, `${id} started before ${other} was done`).toBe("complete");
    const missing = [...swarm.units.get(other).landed.keys()].filter((path) => !swarm.lanes.get(id).files.has(path));
    expect(missing, `${id} started without the files of ${other}`).toEqual([]);
  }
}

/** Each unit may depend on any that comes before it, and the plan lists them in the opposite order. */
const Graph = fc
  .array(fc.tuple(fc.uniqueArray(fc.nat(11), { maxLength: 3 }), fc.subarray(["db", "manifest"])), {
    minLength: 1,
    maxLength: 12,
  })
  .map((units) =>
    units
      .map(([earlier, locks], place) =>
        step(`u${place}`, {
          files: [`u${place}`],
          locks,
          dependsOn: earlier.filter((at) => at < place).map((at) => `u${at}`),
        }),
      )
      .reverse(),
  );
const Move = fc.tuple(
  fc.oneof(
    { weight: 60, arbitrary: fc.constant("work") },
    { weight: 1, arbitrary: fc.constantFrom(...Object.keys(INTERRUPTIONS)) },
  ),
  fc.nat(1000),
  fc.nat(1000),
);

test("over random graphs and faults there is no deadlock, no early start and no lost write", () => {
  const seen = new Set();
  const Moves = fc.array(Move, { minLength: 100, maxLength: 500, size: "max" });
  const property = fc.property(Graph, fc.integer({ min: 1, max: 10 }), Moves, (steps, max_agents, moves) => {
    const swarm = new PaperSwarm(steps, { team: { max_agents } });
    const written = new Set();
    function play(move, which, luck) {
      const effects = decide(swarm.state);
      checkInvariants(swarm.state, effects, max_agents);
      const effect = pick(which, effects);
      if (move === "work" && effect) {
        const state = effect.lane ? swarm.lane(effect.lane) : swarm.state;
        return swarm.append(effect.lane, ...outcomeOf(effect, state, luck, written));
      }
      try {
        const events = INTERRUPTIONS[move === "work" ? "message" : move](swarm.state);
        if (events.length > 0) swarm.append(undefined, ...events);
      } catch (error) {
        if (!isProblem(error) || error.code !== "conflict") throw error;
      }
    }
    for (const [move, which, luck] of moves) if (swarm.state.ended !== "complete") play(move, which, luck);
    for (let left = 3000; left > 0 && swarm.state.ended !== "complete"; left--) play("work", left, 0);
    expect(swarm.state.ended, "once the faults stop, it completes").toBe("complete");

    const { files, swarm: whole } = swarm.state;
    const unlanded = standingUnits(whole).filter(({ spec }) => whole.lanes.get(spec.id).ended !== "complete");
    // Only the person can take a swarm to its review before all is done, and what is left then stays in its lane.
    if (!swarm.log.some(({ type }) => type === "review_requested")) expect(unlanded).toEqual([]);
    const waiting = unlanded.flatMap((unit) => changesOf(unit, whole.lanes.get(unit.spec.id)).map(({ path }) => path));
    expect([...new Set([...files.keys(), ...waiting])].sort()).toEqual([...written].sort());

    let projection = null;
    for (const event of swarm.log) {
      projection = project(projection, event);
      if (event.preflight?.outcome === "ready") checkStart(projection.state, event.lane);
      seen.add(event.step ?? event.type);
    }
    expect(projection.state, "a replay gives the same state").toEqual(swarm.state);
  });
  fc.assert(property, { numRuns: Number(process.env.PROOFLOOP_TEST_RUNS ?? 50) });
  const reached = ["advise", "oversee", "merge", "mend", "answer", "unit_replanned", "unit_reopened", "locks_expired"];
  expect([...seen], "the simulation reaches the hard parts").toEqual(expect.arrayContaining(reached));
});
