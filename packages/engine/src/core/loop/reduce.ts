import { type EventOf, type LoopTeam, modelName, plannedTitles, SIGN_OFF } from "../../protocol/index.ts";
import { currentModel, type RunState, required, withEntry, withVisit } from "../state.ts";
import { newVisit } from "../visit.ts";
import { inputTokens } from "../window.ts";
import {
  addTasks,
  type Board,
  changeBoard,
  openBoard,
  openTasks,
  post,
  rewoundBoard,
  withSeat,
  withTask,
  withTasks,
} from "./board.ts";
import { loopOf } from "./moves.ts";
import type { Loop } from "./state.ts";

/** Past either, an agent's next turn starts afresh from the board, so that a request never grows with the loop's age. */
const KEPT_ENTRIES = 60;
const KEPT_TOKENS = 60_000;

function withLoop(state: RunState, change: Partial<Loop>): RunState {
  return { ...state, loop: { ...loopOf(state), ...change } };
}

export function openLoop(state: RunState, team: LoopTeam): RunState {
  const board = openBoard(team.agents, { goal: state.options.task, progress: state.options.loop?.progress });
  const lastProgress = { handOffs: board.handOffs, checkpoint: null };
  const fresh = { hasSummoned: false, isSignedOff: false, signOffs: 0, failedTurns: 0, fault: null };
  return { ...state, loop: { team, board, lastProgress, ...fresh } };
}

export function carryOver(state: RunState, event: EventOf<"loop_carried_over">): RunState {
  const { messages, answers, tokensUsed, cost, branch, files } = event;
  return {
    ...state,
    carried: { branch, files },
    messages: messages.map((text) => ({ text })),
    heard: messages.length,
    hearers: messages.map(() => "team"),
    answers,
    usage: { ...state.usage, input: tokensUsed },
    cost: tokensUsed > 0 ? cost : state.cost,
  };
}

export function startTurn(state: RunState, { seq, at, agent }: EventOf<"turn_started">): RunState {
  const { board, failedTurns } = loopOf(state);
  const before = required(state.visit, "visit");
  const seated = withSeat(board, agent, ({ turns }) => ({ turns: turns + 1 }));
  const talk = state.conversations.get(agent);
  const isOutgrown = talk && (talk.entries.length > KEPT_ENTRIES || inputTokens(talk) > KEPT_TOKENS);
  return {
    ...withLoop(state, {
      board: withTask(seated, openTasks(board)[0]?.id, ({ agents }) => ({ agents: [...new Set([...agents, agent])] })),
      hasSummoned: false,
      isSignedOff: false,
      failedTurns: before.outcome === "failed" ? failedTurns + 1 : 0,
      fault: null,
    }),
    conversations: isOutgrown ? withEntry(state.conversations, agent, null) : state.conversations,
    visit: { ...newVisit(before, { seq, at, step: before.step }), member: agent },
  };
}

/** One reply can hold several hand-offs. Only the first answers what the agent was woken for. */
function afterTurn(state: RunState): { board: Board; from: string } {
  const { board } = loopOf(state);
  const from = required(state.visit?.member, "agent at work");
  if (state.visit?.outcome) return { board, from };
  const queue = board.queue.filter((name) => name !== from);
  return { board: { ...withSeat(board, from, () => ({ inbox: [] })), queue }, from };
}

function closeTasks(board: Board): Board {
  return withTasks(
    board,
    board.tasks.map((task) => (task.status === "open" ? { ...task, status: "replaced" } : task)),
  );
}

function finishTask(board: Board): Board {
  return withTask(board, openTasks(board)[0]?.id, () => ({ status: "done" }));
}

function withEffect(board: Board, from: string, { does, input }: EventOf<"handed_off">): Board {
  if (does === "plan") return addTasks(closeTasks(board), from, plannedTitles(input));
  if (does === "fail") return withTask(board, openTasks(board)[0]?.id, ({ failures }) => ({ failures: failures + 1 }));
  return does === "finish" ? finishTask(board) : board;
}

export function recordHandOff(state: RunState, event: EventOf<"handed_off">): RunState {
  const { at, tool, input, to, does } = event;
  const { lastProgress, signOffs, isSignedOff: isSigned } = loopOf(state);
  const { board, from } = afterTurn(state);
  const handOffs = board.handOffs + 1;
  const hasProgressed =
    state.checkpoint !== lastProgress.checkpoint || (does === "finish" && openTasks(board).length > 0);
  const next = withLoop(state, {
    board: post({ ...withEffect(board, from, event), handOffs }, { at, from, to, tool, input }),
    signOffs: isSigned ? signOffs : 0,
    lastProgress: hasProgressed ? { handOffs, checkpoint: state.checkpoint } : lastProgress,
  });
  // A sign-off earlier in the same reply stands.
  return isSigned ? next : withVisit(next, { outcome: "handed_off" });
}

export function recordSignOff(state: RunState, summary: string): RunState {
  const { board, from } = afterTurn(state);
  return withLoop(state, {
    board: post(board, { at: state.updatedAt, from, to: [], tool: SIGN_OFF, input: { summary } }),
    hasSummoned: false,
    isSignedOff: true,
    signOffs: loopOf(state).signOffs + 1,
  });
}

export function recordSummons(state: RunState, { at, reason, to, input }: EventOf<"agents_summoned">): RunState {
  const loop = loopOf(state);
  // An agent that got nowhere twice waits for a new plan.
  const board = reason === "turn_failed" ? { ...loop.board, queue: loop.board.queue.slice(1) } : loop.board;
  return withLoop(state, {
    board: post(board, { at, from: null, to, tool: reason, input }),
    hasSummoned: true,
    isSignedOff: loop.isSignedOff && reason !== "refused",
    ...(reason === "stalled" && { lastProgress: { ...loop.lastProgress, handOffs: board.handOffs } }),
  });
}

/** The board shows the model that an agent really has, where its team names a class or none. */
export function recordModel(state: RunState): RunState {
  const member = state.visit?.member;
  if (!member) return state;
  const model = modelName(currentModel(state).ref);
  return withLoop(state, { board: withSeat(loopOf(state).board, member, () => ({ model })) });
}

export function recordChange(state: RunState, { change }: EventOf<"loop_changed">): RunState {
  return withLoop(state, { board: changeBoard(loopOf(state).board, change) });
}

export function rewindLoop(state: RunState, { board }: EventOf<"run_rewound">): RunState {
  if (!board) return state;
  return withLoop(state, { board: rewoundBoard(loopOf(state).board, board), hasSummoned: false, isSignedOff: false });
}

export function recordFault(state: RunState, fault: string): RunState {
  return state.loop ? withLoop(state, { fault }) : state;
}

/** A sign-off that has held covers the task at hand, and leaves nothing to do for the rest. */
export function closeLoop(state: RunState): RunState {
  if (!state.loop?.isSignedOff) return state;
  return withLoop(state, { board: { ...closeTasks(finishTask(state.loop.board)), queue: [] } });
}
