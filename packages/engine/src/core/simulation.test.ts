import fc from "fast-check";
import { expect, test } from "vitest";
import { loadWorkflow } from "../context/workflow-files.ts";
import { isProblem } from "../protocol/index.ts";
import { runStarted } from "../testing/runs.ts";
import {
  approval,
  cancellation,
  messageEvents,
  queueEvents,
  rejection,
  reopening,
  requireResumable,
  unqueueEvents,
} from "./answers.ts";
import { decide } from "./decide.ts";
import { failure } from "./failure.ts";
import { project } from "./public-events.ts";
import { settle } from "./settle.ts";
import { currentAgent, currentConversation } from "./state.ts";
import { statusOf } from "./task-view.ts";

const USAGE = { input: 10, cacheRead: 0, cacheWrite: 0, output: 10 };
const PREPARED = { base: {}, settings: { setup: null, checks: ["npm test"] }, sandbox: "none", notices: [] };
const pick = (luck, choices) => choices[luck % choices.length];

function reply(names, stop = "complete") {
  const blocks = names.map((name) => ({ type: "tool_call", id: "call", name, arguments: "{}" }));
  return [{ type: "model_replied", reply: { blocks, stop, usage: USAGE, cost: null } }];
}

function toolEvents(state, luck) {
  const [{ name, phase, answer }] = state.visit.calls;
  const ended = { type: "tool_ended", result: { text: "Done.", isError: false } };
  const input = {
    submit_plan: { summary: "", steps: [], risks: [] },
    submit_work: { summary: "", claims: [] },
    submit_review: { approved: luck % 2 === 0, issues: [], suggestions: [] },
    submit_verdict: { claims: [{ claim: "", verified: luck % 2 === 0, evidence: "" }] },
  }[name];
  if (input) return [{ ...ended, submission: { tool: name, input } }];
  if (name === "ask" && !answer) return [{ type: "wait_opened", wait: { kind: "question", question: "Which?" } }];
  if (name !== "bash" || phase === "running" || answer?.approved === false) return [ended];
  if (!answer && luck % 2 === 1) return [{ type: "wait_opened", wait: { kind: "command", command: "", reason: "" } }];
  return [{ type: "command_started", commandId: `${state.seq}`, command: "ls", source: "agent" }];
}

/** What the world may make of an effect. With a luck of 0, all goes well. */
function outcomeOf(effect, state, luck) {
  switch (effect.kind) {
    case "prepare":
      return [{ type: "project_prepared", prepared: PREPARED }];
    case "baseline":
      return [{ type: "baseline_recorded", run: { name: "A", failedSetup: null, checks: [] } }];
    case "brief": {
      const { name, remembers } = currentAgent(state);
      const start =
        remembers && state.conversations.has(name) ? [] : [{ type: "conversation_started", system: "", tools: [] }];
      return [...start, { type: "input_added", reason: "brief", text: "Brief." }];
    }
    case "tell": {
      const { reason } = effect;
      if (reason === "edits") return [{ type: "input_added", reason, text: reason, heard: state.edits.length }];
      if (reason !== "message") return [{ type: "input_added", reason, text: reason }];
      const text = state.messages
        .slice(currentConversation(state).heard)
        .map(({ text }) => text)
        .join(" ");
      return [{ type: "input_added", reason, text, heard: state.messages.length }];
    }
    case "call_model": {
      const { submit } = currentAgent(state);
      return pick(luck, [
        reply([submit]),
        reply(["bash", "read", submit]),
        reply([submit, "bash"]),
        reply(["ask", "bash"]),
        reply([]),
        reply(["read"], "cut_off"),
        reply([], "refused"),
        [{ type: "wait_opened", wait: { kind: "key", reason: "" } }],
        [failure("provider_error", "No.")],
      ]);
    }
    case "run_tool":
      return toolEvents(state, luck);
    case "report_stopped":
      return [{ type: "tool_ended", result: { text: "Interrupted.", isError: true } }];
    case "prove_again":
      return [{ type: "proof_recorded", proof: { verdict: "proven", checkpoint: state.checkpoint } }];
    case "act": {
      if (effect.action === "deliver") return [{ type: "action_ended", outcome: "delivered" }];
      const verdict = pick(luck, ["proven", "failed", "disputed"]);
      return [
        { type: "proof_recorded", proof: { verdict, checkpoint: state.checkpoint } },
        { type: "action_ended", outcome: verdict },
      ];
    }
  }
}

const MOVES = {
  work(state, luck) {
    const effects = decide(state);
    return effects.length > 0 ? outcomeOf(pick(luck, effects), state, luck) : [];
  },
  crash: (state) => (decide(state).length > 0 ? [{ type: "lease_taken" }] : []),
  approve: (state) => approval(state),
  reject: (state) => rejection(state, ""),
  cancel: cancellation,
  message: (state) => messageEvents(state, { text: `<${state.seq}>` }),
  queue: (state) => queueEvents(state, { text: `<${state.seq}>` }),
  unqueue: (state, luck) => unqueueEvents(state, { queuedId: state.queued[0]?.queuedId, send: luck % 2 === 0 }),
  edit: (state) =>
    state.prepared
      ? [
          { type: "checkpoint_saved", hash: `${state.seq}` },
          { type: "files_edited", edit: { way: "editor", paths: ["a"], diff: "" } },
        ]
      : [],
  rewind: (state, luck) =>
    state.prepared ? [{ type: "run_rewound", toSeq: 1, messages: luck % 3, step: luck % 5 > 0 ? "accept" : null }] : [],
  reopen: reopening,
  resume(state) {
    requireResumable(state);
    return [{ type: "run_resumed", corrections: {}, model: state.model }];
  },
};

/** What a patient person does about a task that stands still. */
function helpfulMove({ wait, ended, queued }) {
  if (ended || wait?.kind === "question") return "message";
  if (wait?.kind === "review" && queued.length > 0) return "unqueue";
  if (wait) return wait.kind === "key" ? "resume" : "approve";
  return "work";
}

function checkInvariants(state) {
  expect(state.ended !== null || state.wait !== null || decide(state).length > 0, "it has stalled").toBe(true);
  if (state.ended === "complete") expect(state.heard, "a message went unheard").toBe(state.messages.length);
  if (state.ended === "complete") expect(state.queued, "a queued message was never sent").toEqual([]);
  if (!decide(state).some(({ kind }) => kind === "call_model")) return;
  const { entries, heard } = currentConversation(state);
  const shape = entries.map(({ role, index }) => (role === "tool" ? index : role));
  const valid = entries.flatMap(({ role, blocks = [] }) => (role === "tool" ? [] : [role, ...blocks.keys()]));
  expect(shape, "each call has one result, right after it").toEqual(valid);
  expect(entries.at(-1).role).not.toBe("assistant");
  const told = entries.flatMap(({ role, text }) => (role === "user" && text.match(/<\d+>/g)) || []);
  expect(told, "each message is told once, in order").toEqual(
    state.messages.slice(heard - told.length, heard).map(({ text }) => text),
  );
}

const Move = fc.tuple(
  fc.oneof(
    { weight: 5, arbitrary: fc.constant("work") },
    { weight: 2, arbitrary: fc.constantFrom(...Object.keys(MOVES)) },
  ),
  fc.nat(100),
);
const Options = fc.record({ mode: fc.constantFrom("plan", "execute"), review: fc.boolean() });

test.each(["task", "quick"])("the %s workflow holds up under any order of faults and answers", async (name) => {
  const workflow = await loadWorkflow("/nowhere", name);
  const property = fc.property(Options, fc.array(Move, { maxLength: 150, size: "max" }), (options, moves) => {
    let { state, events: log } = settle(null, [runStarted({ workflow, options })], 0);
    function play(move, luck) {
      try {
        const settled = settle(state, MOVES[move](state, luck), 0);
        [state, log] = [settled.state, [...log, ...settled.events]];
      } catch (error) {
        if (!isProblem(error) || error.code !== "conflict") throw error;
      }
      checkInvariants(state);
    }
    for (const [move, luck] of moves) play(move, luck);
    for (let left = 400; left > 0 && state.ended !== "complete"; left--) play(helpfulMove(state), 0);
    expect(statusOf(state), "once the faults stop, it completes").toBe("complete");

    let projection = null;
    const published = log.flatMap((event) => {
      projection = project(projection, event);
      return projection.events;
    });
    expect(projection.state, "a replay gives the same state").toEqual(state);
    expect(published.filter(({ id }, place) => id <= published[place - 1]?.id)).toEqual([]);
    expect(published.at(-1).type).toBe("complete");
  });
  fc.assert(property, { numRuns: 300 });
});
