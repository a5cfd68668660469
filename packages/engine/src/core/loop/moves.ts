import {
  type EventBody,
  type LoopAgent,
  type LoopInput,
  type LoopTool,
  SIGN_OFF,
  type Summons,
} from "../../protocol/index.ts";
import { failure } from "../failure.ts";
import { hasUnheardMessages, type RunState, required, type Visit } from "../state.ts";
import { openTasks } from "./board.ts";
import { type Loop, subscribersOf } from "./state.ts";

const FAILURES_BEFORE_REPLAN = 3;
const IDLE_HAND_OFFS_BEFORE_REPLAN = 30;
/** A model that can't call a tool at all would otherwise be paid for ever. */
const FAILED_TURNS_BEFORE_STUCK = 6;

export function loopOf(state: RunState): Loop {
  return required(state.loop, "team");
}

function marked({ team }: Loop, mark: "starts" | "closes"): LoopAgent {
  return required(
    team.agents.find((agent) => agent[mark]),
    `agent that ${mark}`,
  );
}

function plannerOf({ team }: Loop): LoopAgent | undefined {
  return team.agents.find(({ tools }) => tools.some(({ does }) => does === "plan"));
}

/** Whoever decides what to do when the usual way has led nowhere. */
function leadOf(loop: Loop): string {
  return (plannerOf(loop) ?? marked(loop, "starts")).name;
}

function summon(reason: Summons, to: string[], input: LoopInput = {}): EventBody {
  return { type: "agents_summoned", reason, to, input };
}

/** Where a hand-off goes in place of its subscribers, if it should. */
function diversion(state: RunState, { does }: LoopTool): EventBody | null {
  const loop = loopOf(state);
  const [task, next] = openTasks(loop.board);
  if (does === "finish") return next ? null : summon("tasks_done", [marked(loop, "closes").name]);
  if (does === "fail" && task && task.failures + 1 >= FAILURES_BEFORE_REPLAN)
    return summon("task_stuck", [leadOf(loop)], { task: task.title, failures: task.failures + 1 });
  const handOffs = loop.board.handOffs + 1 - loop.lastProgress.handOffs;
  const isIdle = state.checkpoint === loop.lastProgress.checkpoint && handOffs >= IDLE_HAND_OFFS_BEFORE_REPLAN;
  return isIdle && does !== "plan" && plannerOf(loop) ? summon("stalled", [leadOf(loop)], { handOffs }) : null;
}

/** What a call of one of its team's tools, by the agent at work, leads to. */
export function handOffEvents(state: RunState, tool: LoopTool, input: LoopInput): EventBody[] {
  const from = required(state.visit?.member, "agent at work");
  const diverted = diversion(state, tool);
  const to = diverted ? [] : subscribersOf(loopOf(state).team, from, tool.name);
  return [{ type: "handed_off", tool: tool.name, input, to, does: tool.does }, ...(diverted ? [diverted] : [])];
}

/** The closer gets one chance to send the work back itself. One that only insists is passed over. */
function refusal(loop: Loop, { from }: Visit): EventBody {
  const { name, tools } = marked(loop, "closes");
  const listeners = subscribersOf(loop.team, name, SIGN_OFF);
  const others = listeners.length > 0 ? listeners : [leadOf(loop)];
  return summon("refused", loop.signOffs === 1 && tools.length > 0 ? [name] : others, {
    outcome: from?.outcome ?? null,
  });
}

function afterFailedTurn(loop: Loop, { member, isWrittenOff }: Visit): EventBody {
  const agent = required(member, "agent at work");
  const count = loop.failedTurns + 1;
  const cause = loop.fault ?? `The ${agent} ran out of time.`;
  if (count % FAILED_TURNS_BEFORE_STUCK === 0 && !isWrittenOff) {
    return failure(
      "stuck",
      `${FAILED_TURNS_BEFORE_STUCK} turns in a row ended with no hand-off. ${cause} Resume the task with another model, or send it a hint.`,
    );
  }
  return summon("turn_failed", [count === 1 ? agent : leadOf(loop)], { agent, cause });
}

function dueSummons(state: RunState, visit: Visit): EventBody | null {
  const loop = loopOf(state);
  const isIdle = loop.board.queue.length === 0;
  const hasJustEntered = visit.member === null;
  if (hasJustEntered && loop.isSignedOff && !hasUnheardMessages(state)) return refusal(loop, visit);
  if (loop.hasSummoned) return null;
  if (visit.outcome === "failed") return afterFailedTurn(loop, visit);
  if (hasUnheardMessages(state) && visit.from && (hasJustEntered || isIdle)) return summon("message", [leadOf(loop)]);
  if (!isIdle || !(hasJustEntered || visit.isWrittenOff)) return null;
  const last = loop.board.interactions.at(-1);
  if (!last) return summon("goal", [marked(loop, "starts").name]);
  // A snapshot can be from between a sign-off and its proof.
  return summon("resumed", [last.tool === SIGN_OFF ? marked(loop, "closes").name : leadOf(loop)]);
}

function nobodyLeft({ board, team }: Loop): EventBody {
  const { from, tool } = required(board.interactions.at(-1), "hand-off");
  return failure(
    "stuck",
    `Nobody is left to wake: no agent of the team ${team.name} subscribes to ${tool} of the ${from}, and the loop is not signed off. Add "${from}" to an agent's subscribesTo, and go on with \`proofloop loop\`.`,
  );
}

/** In a team's step, while nobody has a turn. A sign-off leaves the step instead. */
export function isBetweenTurns({ member, outcome }: Visit): boolean {
  return member === null || outcome === "handed_off" || outcome === "failed";
}

export function nextTurn(state: RunState, visit: Visit): EventBody {
  const loop = loopOf(state);
  const [agent] = loop.board.queue;
  return dueSummons(state, visit) ?? (agent === undefined ? nobodyLeft(loop) : { type: "turn_started", agent });
}
