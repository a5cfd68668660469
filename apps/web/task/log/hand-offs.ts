import { openTasks } from "@proofloop/engine/core";
import type { RunEvent } from "@proofloop/engine/protocol";
import { count } from "../../client/format.ts";
import type { EntryBody, HandOff, Transition } from "./entries.ts";

function effectOf(event: RunEvent, { before }: Transition): HandOff["effect"] {
  const [task] = before.loop ? openTasks(before.loop.board) : [];
  if (event.type !== "handed_off" || !task) return undefined;
  if (event.does === "finish") return { isGood: true, text: `Task ${task.id} is done` };
  if (event.does === "fail") return { isGood: false, text: `Task ${task.id} failed iteration ${task.failures + 1}` };
  return undefined;
}

/** The card for what an event has posted on its team's board, if it has posted anything. */
export function handOffIn(event: RunEvent, run: Transition): EntryBody | null {
  const [was, now] = [run.before.loop?.board.interactions, run.after.loop?.board.interactions];
  const interaction = was && was !== now && now?.at(-1);
  if (!interaction) return null;
  const isRefusal = event.type === "agents_summoned" && event.reason === "refused";
  const finding = isRefusal ? run.after.proof?.findings[0] : undefined;
  return { kind: "hand_off", handOff: { ...interaction, effect: effectOf(event, run), finding } };
}

/** What a loop that goes on from a snapshot remembers of the time before. */
export function carriedHandOffs({ after: { loop } }: Transition): EntryBody[] {
  if (!loop || loop.board.interactions.length === 0) return [];
  const { interactions, handOffs } = loop.board;
  return [
    ...interactions.map((handOff): EntryBody => ({ kind: "hand_off", handOff })),
    { kind: "notice", text: `The loop goes on here from a snapshot, taken after ${count(handOffs, "hand-off")}.` },
  ];
}
