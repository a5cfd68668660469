import type { RunState } from "@proofloop/engine/core";
import type { EventOf, RunEvent, Submission } from "@proofloop/engine/protocol";
import { additions, isHearsay, type Surroundings } from "./additions.ts";
import type { Entry, EntryBody, ToolCall, Transition } from "./entries.ts";
import { handOffIn } from "./hand-offs.ts";
import { subjectOf } from "./tool-call.ts";

const LOOKING_TOOLS = new Set(["read", "list", "search"]);
const MOST_CALLS_IN_ENTRY = 50;

/** What a person, a hook or another agent can add while a reply streams. */
const ASIDES = new Set<Entry["kind"]>(["message", "edit", "decision", "hook", "mail", "warning"]);

/** After these, the reply that was streaming will never be whole. */
const ABANDONS_REPLY = new Set<RunEvent["type"]>([
  "model_retrying",
  "model_fell_back",
  "prompt_refused",
  "lease_taken",
  "wait_opened",
  "step_entered",
  "turn_started",
  "attempt_failed",
  "run_rewound",
  "review_requested",
  "run_completed",
  "run_failed",
  "run_cancelled",
]);

function streamingPlace(entries: readonly Entry[]): number {
  const place = entries.findLastIndex(({ kind }) => !ASIDES.has(kind));
  const entry = entries[place];
  return entry?.kind === "text" && entry.isStreaming ? place : -1;
}

function stream(entries: Entry[], { seq, text }: EventOf<"text_streamed">): void {
  const place = streamingPlace(entries);
  const entry = entries[place];
  if (entry?.kind === "text") entries[place] = { ...entry, text: entry.text + text };
  else entries.push({ kind: "text", key: String(seq), seq, text, isStreaming: true });
}

function addCall(entries: Entry[], call: ToolCall, seq: number): void {
  const last = entries.at(-1);
  const looks = ({ name }: ToolCall): boolean => LOOKING_TOOLS.has(name);
  if (looks(call) && last?.kind === "tools" && last.calls.length < MOST_CALLS_IN_ENTRY && last.calls.every(looks))
    entries[entries.length - 1] = { ...last, calls: [...last.calls, call] };
  else entries.push({ kind: "tools", key: call.id, seq, calls: [call] });
}

function settleReply(entries: Entry[], { seq, reply }: EventOf<"model_replied">, after: RunState): void {
  const textOf = (type: "text" | "reasoning"): string =>
    reply.blocks
      .flatMap((block) => (block.type === type ? [block.text] : []))
      .join("\n\n")
      .trim();
  const place = streamingPlace(entries);
  const [streamed, ...asides] = place < 0 ? [] : entries.splice(place);
  const [reasoning, text] = [textOf("reasoning"), textOf("text")];
  if (reasoning) entries.push({ kind: "reasoning", key: `${seq}:reasoning`, seq, text: reasoning });
  if (text) entries.push({ kind: "text", key: streamed?.key ?? String(seq), seq, text, isStreaming: false });
  if (reply.stop === "cut_off") {
    const notice = "The reply reached its output limit, and was not acted on.";
    entries.push({ kind: "notice", key: `${seq}:cut`, seq, text: notice });
  }
  for (const call of after.visit?.calls ?? [])
    addCall(entries, { id: call.id, name: call.name, subject: subjectOf(call), result: null }, seq);
  entries.push(...asides);
}

function submitted({ tool, input }: Submission, { plan, lane, work }: RunState): EntryBody | null {
  switch (tool) {
    case "submit_plan":
      return plan && { kind: "plan", plan };
    case "submit_work":
      return { kind: "work", work: input };
    case "sign_off":
      return { kind: "work", work: { ...input, claims: [] } };
    case "submit_review":
      return { kind: "review", review: input, isAdvice: lane !== null };
    case "submit_verdict":
      return { kind: "claims", claims: input.claims };
    default:
      return work && { kind: "report", text: work.summary };
  }
}

function placeOfCall(entries: readonly Entry[], id: string | undefined): number {
  return entries.findLastIndex((entry) => entry.kind === "tools" && entry.calls.some((call) => call.id === id));
}

/** A card must show what will run, which a hook may have changed. */
function reviseCall(entries: Entry[], { visit }: RunState): void {
  const next = visit?.calls[0];
  const place = placeOfCall(entries, next?.id);
  const entry = entries[place];
  if (!next || entry?.kind !== "tools") return;
  const calls = entry.calls.map((call) => (call.id === next.id ? { ...call, subject: subjectOf(next) } : call));
  entries[place] = { ...entry, calls };
}

function endCall(entries: Entry[], event: EventOf<"tool_ended">, run: Transition): void {
  const { seq, result, submission } = event;
  const id = run.before.visit?.calls[0]?.id;
  const place = placeOfCall(entries, id);
  const entry = entries[place];
  if (entry?.kind !== "tools") return;
  const calls = entry.calls.map((call) => (call.id === id ? { ...call, result } : call));
  const card = handOffIn(event, run) ?? (submission && submitted(submission, run.after));
  // The checkpoint that a call made comes just before its end, and a rewind to that one keeps the call.
  entries[place] = { ...(card || { kind: "tools", calls }), key: entry.key, seq: seq - 1 };
}

/** The event follows the end of its call, whose place the card takes. Later calls of the same reply are below it. */
function handOff(entries: Entry[], event: EventOf<"handed_off">, run: Transition): void {
  const card = handOffIn(event, run);
  const place = entries.findLastIndex(
    (entry) => entry.kind === "tools" && entry.calls.some(({ name, result }) => name === event.tool && result),
  );
  const entry = entries[place];
  if (card && entry) entries[place] = { ...card, key: entry.key, seq: entry.seq };
}

/** A rewind to a moment that an earlier one undid brings that moment's past back. */
function markUndone(entries: Entry[], { messages }: EventOf<"run_rewound">): void {
  let horizon = Number.POSITIVE_INFINITY;
  const standing = entries
    .filter((entry) => entry.kind === "rewind")
    .reverse()
    .filter(({ seq, toSeq }) => {
      if (seq > horizon) return false;
      horizon = toSeq;
      return true;
    });
  entries.forEach((entry, place) => {
    const isUndone = standing.some(({ seq, toSeq }) => toSeq < entry.seq && entry.seq < seq);
    if (entry.kind === "message" && entry.index >= messages) entries[place] = { ...entry, isUndone, index: -1 };
    else if (isUndone !== Boolean(entry.isUndone)) entries[place] = { ...entry, isUndone };
  });
}

function foldReply(entries: Entry[], event: RunEvent, run: Transition): void {
  if (event.type === "text_streamed") stream(entries, event);
  else if (event.type === "model_replied") settleReply(entries, event, run.after);
  else if (event.type === "tool_ended") endCall(entries, event, run);
  else if (event.type === "handed_off") handOff(entries, event, run);
  else if (event.type === "hooks_passed" && event.change.arguments !== undefined) reviseCall(entries, run.after);
  const abandoned = ABANDONS_REPLY.has(event.type) ? streamingPlace(entries) : -1;
  if (abandoned >= 0) entries.splice(abandoned, 1);
}

/** Changes the list in place, near its end. An entry that changes is replaced, so only it is drawn again. */
export function foldTranscript(entries: Entry[], event: RunEvent, run: Surroundings): void {
  if (!isHearsay(event, run)) foldReply(entries, event, run);
  // An edit follows its checkpoint, as a call's end does.
  const seq = event.type === "files_edited" ? event.seq - 1 : event.seq;
  entries.push(
    ...additions(entries, event, run).map((body, place) => ({ ...body, key: `${event.seq}:${place}`, seq })),
  );
  if (event.type === "run_rewound") markUndone(entries, event);
}
