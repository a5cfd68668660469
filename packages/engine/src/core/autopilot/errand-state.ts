import type { Audit, ClaimCount, Duty, Halt, ItemStatus, Report, TaskError } from "../../protocol/index.ts";

export interface Stage {
  status: Extract<ItemStatus, "in_progress" | "pending_verification" | "needs_revision">;
  reason?: string;
}

/** How a run that works for a project stands. The heartbeat only samples, so whatever it must not miss is kept here. */
export interface Errand {
  duty: Duty;
  stages: Stage[];
  /** When it last got on, or was set going again. */
  progressAt: number;
  /** When it last began to wait, or ended. */
  restedAt: number;
  /** Present while its model fails, and it keeps trying. */
  outage: { since: number; message: string } | null;
  /** Its last error, until it has got past that. */
  fault: TaskError | null;
  halt: Halt | null;
  gates: string[];
  report: Report | null;
  audit: Audit | null;
  claims: ClaimCount;
  /** How often the autopilot has sent it back. */
  revisions: number;
  wasHelped: boolean;
}

export function startErrand(duty: Duty, at: number): Errand {
  return {
    duty,
    stages: [],
    progressAt: at,
    restedAt: at,
    outage: null,
    fault: null,
    halt: null,
    gates: [],
    report: null,
    audit: null,
    claims: { made: 0, refuted: 0 },
    revisions: 0,
    wasHelped: false,
  };
}
