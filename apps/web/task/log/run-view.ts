import { type RunState, reduce } from "@proofloop/engine/core";
import type { RunEvent } from "@proofloop/engine/protocol";
import { type CheckpointMark, foldCheckpoints } from "./checkpoints.ts";
import { type ConversationMark, foldConversations } from "./conversations.ts";
import type { Entry } from "./entries.ts";
import { foldOutput, NO_OUTPUT, type Output } from "./output.ts";
import { type Said, saidIn } from "./said.ts";
import { foldSpending, NO_SPENDING, type Spending } from "./spending.ts";
import { foldTranscript } from "./transcript.ts";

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
  /** The type of the last event that was no `file_changed`. */
  previous: RunEvent["type"];
}

/** `reduce` copies a conversation to add to it, and the page shows none as a model reads it. */
function withoutEntries(state: RunState): RunState {
  const conversations = new Map([...state.conversations].map(([name, talk]) => [name, { ...talk, entries: [] }]));
  return { ...state, conversations };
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
  const talks = [...conversations];
  for (const event of events) {
    if (state && event.seq <= state.seq) continue;
    const after = reduce(state, event);
    const run = { before: state ?? after, after, previous, checkpoints };
    foldTranscript(transcript, event, run);
    if (foldCheckpoints(marks, event, run)) checkpoints = marks;
    if (foldConversations(talks, event, after)) conversations = talks;
    output = foldOutput(output, event);
    spending = foldSpending(spending, event, run.before);
    said.push(...saidIn(event));
    if (event.type !== "file_changed") previous = event.type;
    state = after;
  }
  if (!state || state === view?.state) return view;
  return { state: withoutEntries(state), transcript, output, checkpoints, conversations, spending, said, previous };
}
