import { isBetweenTurns, type Loop, type RunState } from "@proofloop/engine/core";
import { Ban, Circle, CircleCheck, CircleDashed, CircleDot } from "lucide-react";
import { type Look, Spinner } from "../../ui/state.tsx";

export type MemberStatus = "working" | "blocked" | "stopped" | "queued" | "signed_off" | "idle";

export const MEMBER_STATUSES: Record<MemberStatus, Look> = {
  working: { label: "At work", tone: "running", icon: <Spinner /> },
  blocked: { label: "Needs you", tone: "waiting", icon: <CircleDot /> },
  stopped: { label: "Stopped", tone: "neutral", icon: <Ban /> },
  queued: { label: "Queued", tone: "neutral", icon: <CircleDashed /> },
  signed_off: { label: "Signed off", tone: "good", icon: <CircleCheck /> },
  idle: { label: "Idle", tone: "neutral", icon: <Circle /> },
};

/** Whose turn has begun and not ended. */
function memberAtWork({ visit }: RunState): string | null {
  return visit && !isBetweenTurns(visit) ? visit.member : null;
}

export function memberStatus(state: RunState, { team, board, isSignedOff }: Loop, name: string): MemberStatus {
  if (isSignedOff && team.agents.some((agent) => agent.name === name && agent.closes)) return "signed_off";
  if (memberAtWork(state) === name) return state.ended ? "stopped" : state.wait ? "blocked" : "working";
  return board.queue.includes(name) ? "queued" : "idle";
}
