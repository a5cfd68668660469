import { currentStep, type RunState } from "@proofloop/engine/core";
import type {
  CheckedClaim,
  EventOf,
  Plan,
  Proof,
  Review,
  RunEvent,
  Submission,
  ToolResult,
  Work,
} from "@proofloop/engine/protocol";

type EntryBody =
  | { kind: "step"; label: string; agent: string | null }
  | { kind: "text"; text: string; isStreaming: boolean }
  | { kind: "reasoning"; text: string }
  | { kind: "tool"; name: string; arguments: string; result: ToolResult | null }
  | { kind: "retry"; message: string; attempt: number; delayMs: number }
  | { kind: "notice" | "failure" | "decision" | "answer"; text: string }
  /** `index` is its place in the run's `messages`. */
  | { kind: "message"; text: string; index: number }
  | { kind: "plan"; plan: Plan }
  | { kind: "work"; work: Work }
  | { kind: "review"; review: Review }
  | { kind: "claims"; claims: CheckedClaim[] }
  | { kind: "proof"; proof: Proof; attempt: number };

/** An entry keeps its `key` while it grows. A tool call's key is the call's id. */
export type Entry = EntryBody & { key: string };
export type EntryOf<Kind extends Entry["kind"]> = Entry & { kind: Kind };

/** The run on either side of an event. */
interface Transition {
  before: RunState;
  after: RunState;
}

/** Only a person's messages and retries can follow a reply that is streaming, so the search is short. */
function streamingPlace(entries: readonly Entry[]): number {
  const place = entries.findLastIndex(({ kind }) => kind !== "message");
  const entry = entries[place];
  return entry?.kind === "text" && entry.isStreaming ? place : -1;
}

function withoutStreaming(entries: readonly Entry[]): readonly Entry[] {
  const place = streamingPlace(entries);
  return place < 0 ? entries : entries.toSpliced(place, 1);
}

function stream(entries: readonly Entry[], { seq, text }: EventOf<"text_streamed">): readonly Entry[] {
  const place = streamingPlace(entries);
  const entry = entries[place];
  if (entry?.kind === "text") return entries.with(place, { ...entry, text: entry.text + text });
  return [...entries, { kind: "text", key: String(seq), text, isStreaming: true }];
}

function settleReply(entries: readonly Entry[], { seq, reply }: EventOf<"model_replied">, after: RunState): Entry[] {
  const textOf = (type: "text" | "reasoning"): string =>
    reply.blocks
      .flatMap((block) => (block.type === type ? [block.text] : []))
      .join("\n\n")
      .trim();
  const place = streamingPlace(entries);
  const [reasoning, text] = [textOf("reasoning"), textOf("text")];
  const settled: Entry[] = [];
  if (reasoning) settled.push({ kind: "reasoning", key: `${seq}:reasoning`, text: reasoning });
  if (text) settled.push({ kind: "text", key: entries[place]?.key ?? String(seq), text, isStreaming: false });
  if (reply.stop === "cut_off") {
    settled.push({
      kind: "notice",
      key: `${seq}:cut`,
      text: "The reply reached its output limit, and was not acted on.",
    });
  }
  for (const call of after.visit?.calls ?? []) {
    settled.push({ kind: "tool", key: call.id, name: call.name, arguments: call.arguments, result: null });
  }
  return place < 0 ? [...entries, ...settled] : entries.toSpliced(place, 1, ...settled);
}

function submitted({ tool, input }: Submission, { plan }: RunState): EntryBody | null {
  switch (tool) {
    case "submit_plan":
      return plan && { kind: "plan", plan };
    case "submit_work":
      return { kind: "work", work: input };
    case "submit_review":
      return { kind: "review", review: input };
    case "submit_verdict":
      return { kind: "claims", claims: input.claims };
  }
}

function endCall(entries: readonly Entry[], event: EventOf<"tool_ended">, run: Transition): readonly Entry[] {
  const place = entries.findLastIndex(({ key }) => key === run.before.visit?.calls[0]?.id);
  const call = entries[place];
  if (call?.kind !== "tool") return entries;
  const card = event.submission && submitted(event.submission, run.after);
  return entries.with(place, card ? { ...card, key: call.key } : { ...call, result: event.result });
}

function answered({ approved, text }: EventOf<"wait_answered">, { wait }: RunState): EntryBody {
  if (wait?.kind === "question") return { kind: "answer", text };
  const subject = wait?.kind === "review" ? "change" : wait?.kind;
  return {
    kind: "decision",
    text: `You ${approved ? "approved" : "refused"} the ${subject}${text ? `: ${text}` : ""}`,
  };
}

function additions(entries: readonly Entry[], event: RunEvent, { before, after }: Transition): EntryBody[] {
  switch (event.type) {
    case "project_prepared":
      return event.prepared.notices.map((text) => ({ kind: "notice", text }));
    case "step_entered": {
      const step = currentStep(after);
      if (!step || "ask" in step) return [];
      return [{ kind: "step", label: step.label, agent: "agent" in step ? step.agent : null }];
    }
    case "model_retrying":
      return [{ kind: "retry", message: event.message, attempt: event.attempt, delayMs: event.delayMs }];
    case "proof_recorded":
      return [
        { kind: "proof", proof: event.proof, attempt: entries.filter(({ kind }) => kind === "proof").length + 1 },
      ];
    case "wait_answered":
      return [answered(event, before)];
    case "message_sent":
      return [{ kind: "message", text: event.text, index: before.messages.length }];
    case "run_resumed":
      return [{ kind: "decision", text: "You resumed the task" }];
    case "run_failed":
      return [{ kind: "failure", text: event.error.message }];
    case "run_cancelled":
      return [{ kind: "decision", text: `You cancelled the task${event.reason ? `: ${event.reason}` : ""}` }];
    default:
      return [];
  }
}

/** After these, the reply that was streaming will never be whole. */
const ABANDONS_REPLY = new Set<RunEvent["type"]>([
  "model_retrying",
  "lease_taken",
  "wait_opened",
  "run_completed",
  "run_failed",
  "run_cancelled",
]);

export function foldTranscript(entries: readonly Entry[], event: RunEvent, run: Transition): readonly Entry[] {
  if (event.type === "text_streamed") return stream(entries, event);
  if (event.type === "model_replied") return settleReply(entries, event, run.after);
  if (event.type === "tool_ended") return endCall(entries, event, run);
  const kept = ABANDONS_REPLY.has(event.type) ? withoutStreaming(entries) : entries;
  const added = additions(kept, event, run).map((body, place) => ({ ...body, key: `${event.seq}:${place}` }));
  return added.length > 0 ? [...kept, ...added] : kept;
}
