import type { RunEvent, Violation } from "@proofloop/engine/protocol";

/** `unit` is null for one that the whole change's proof found. */
export type LoggedViolation = Violation & { key: string; at: number; unit: string | null };

export function violationsIn(event: RunEvent): LoggedViolation[] {
  const found = event.type === "unit_checked" ? event.check : event.type === "proof_recorded" ? event.proof : null;
  const { seq, at, lane = null } = event;
  return found?.violations?.map((violation, place) => ({ ...violation, key: `${seq}:${place}`, at, unit: lane })) ?? [];
}
