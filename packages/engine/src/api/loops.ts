import type { LoopChange, LoopRequest, LoopSnapshot, Task, User } from "../protocol/index.ts";

/** A task's team, read from its log, so that none of this needs a worker. */
export interface Loops {
  snapshot(user: User, id: string): Promise<LoopSnapshot>;
  change(user: User, id: string, change: LoopChange): Promise<Task>;
  /** Starts a task that goes on where a snapshot was taken, which may have been on another installation. */
  goOn(user: User, request: LoopRequest, idempotencyKey?: string): Promise<Task>;
}
