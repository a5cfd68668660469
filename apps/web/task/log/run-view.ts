import { type RunState, reduce } from "@proofloop/engine/core";
import type { RunEvent } from "@proofloop/engine/protocol";
import { type CheckpointMark, foldCheckpoints } from "./checkpoints.ts";
import { type ConversationMark, foldConversations } from "./conversations.ts";
import type { Entry } from "./entries.ts";
import { LanesFold, type LaneView, sceneOf } from "./lanes.ts";
import { foldOutput, NO_OUTPUT, type Output } from "./output.ts";
import { type Said, saidIn } from "./said.ts";
import { foldSpending, NO_SPENDING, type Spending } from "./spending.ts";
import { foldTranscript } from "./transcript.ts";
import { type LoggedViolation, violationsIn } from "./violations.ts";

/** All that the task page shows, as a fold of the run's log. */
export interface RunView {
  state: RunState;
  transcript: readonly Entry[];
  output: Output;
  /** Oldest first. The same array until one is added or named. */
  checkpoints: readonly CheckpointMark[];
  /** Oldest first. The same array until one moves. */
  conversations: readonly ConversationMark[];
  spending: Spending;
  said: readonly Said[];
  /** Of a swarm, by id. A lane in which nothing has happened has none. */
  lanes: ReadonlyMap<string, LaneView>;
  violations: readonly LoggedViolation[];
  /** The type of the last event that was no `file_changed`. */
  previous: RunEvent["type"];
}

/** `reduce` copies a conversation to add to it, and the page shows none as a model reads it. */
function withoutEntries(state: RunState): RunState {
  const conversations = new Map([...state.conversations].map(([name, talk]) => [name, { ...talk, entries: [] }]));
  if (!state.swarm) return { ...state, conversations };
  const lanes = new Map([...state.swarm.lanes].map(([id, lane]) => [id, withoutEntries(lane)]));
  return { ...state, conversations, swarm: { ...state.swarm, lanes } };
}

/** The lists are copied once for a batch and then grow in place, so that folding a long log takes linear time. */
export function foldView(view: RunView | null, events: readonly RunEvent[]): RunView | null {
  let state = view?.state ?? null;
  let {
    output = NO_OUTPUT,
    checkpoints = [],
    conversations = [],
    spending = NO_SPENDING,
    previous = "run_started",
  } = view ?? {};
  const [transcript, said, marks] = [[...(view?.transcript ?? [])], [...(view?.said ?? [])], [...checkpoints]];
  const [talks, violations] = [[...conversations], [...(view?.violations ?? [])]];
  const lanes = new LanesFold(view?.lanes);
  for (const event of events) {
    if (state && event.seq <= state.seq) continue;
    const after = reduce(state, event);
    const run = { before: state ?? after, after, previous, checkpoints };
    const scene = sceneOf(event, run);
    foldTranscript(transcript, event, run);
    lanes.add(event, run);
    if (foldCheckpoints(marks, event, run)) checkpoints = marks;
    if (foldConversations(talks, event, scene.after)) conversations = talks;
    if (event.lane === undefined) output = foldOutput(output, event);
    spending = foldSpending(spending, event, scene.before);
    violations.push(...violationsIn(event));
    said.push(...saidIn(event));
    if (event.type !== "file_changed") previous = event.type;
    state = after;
  }
  if (!state || state === view?.state) return view;
  return {
    state: withoutEntries(state),
    transcript,
    output,
    checkpoints,
    conversations,
    spending,
    said,
    lanes: lanes.views,
    violations,
    previous,
  };
}
