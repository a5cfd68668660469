import type { RunState } from "@proofloop/engine/core";
import type { RunEvent, Violation } from "@proofloop/engine/protocol";

export interface LoggedViolation {
  violation: Violation;
  key: string;
  at: number;
  /** Null for one that the whole change's proof found. */
  unit: string | null;
}

export function violationsIn(event: RunEvent): LoggedViolation[] {
  const found = event.type === "unit_checked" ? event.check : event.type === "proof_recorded" ? event.proof : null;
  const { seq, at, lane = null } = event;
  return found?.violations?.map((violation, place) => ({ violation, key: `${seq}:${place}`, at, unit: lane })) ?? [];
}

/** Whether it is of the latest check. The state holds the very objects that its events did. */
export function stillHolds({ violation, unit }: LoggedViolation, { proof, swarm }: RunState): boolean {
  const latest = unit === null ? [proof] : Object.values(swarm?.units.get(unit)?.checks ?? {});
  return latest.some((check) => check?.violations?.includes(violation));
}
