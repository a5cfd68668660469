import type { PublicEventBody, RunEvent } from "../../protocol/index.ts";
import type { RunState } from "../state.ts";
import { openBoard } from "./board.ts";
import { changesBetween } from "./changes.ts";

/** The public events for what one event has done to a team's board. */
export function loopNews(event: RunEvent, before: RunState, after: RunState): PublicEventBody[] {
  const [was, board] = [before.loop?.board, after.loop?.board];
  if (!board || board === was) return [];
  const actor = event.type === "loop_changed" ? undefined : (after.visit?.member ?? undefined);
  const data = changesBetween(was ?? openBoard([]), board, actor);
  const latest = was && board.interactions !== was.interactions ? board.interactions.slice(-1) : [];
  return [
    ...latest.map((interaction): PublicEventBody => ({ type: "hand_off", data: interaction })),
    ...(data.changes.length > 0 ? [{ type: "agent_changed", data } as const] : []),
  ];
}
