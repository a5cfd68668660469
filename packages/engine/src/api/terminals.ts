import type { TerminalNews, TerminalRequest, User } from "../protocol/index.ts";

/** One page's line to the shells of one task. The shells outlive it. */
export interface Attachment {
  send(request: TerminalRequest): void;
  detach(): void;
}

/** A person's own shells in a task's sandbox, on whichever worker holds it. */
export interface Terminals {
  /** Throws `not_found` or `forbidden` unless the user may, at this moment, use the task's shells. */
  requireAccess(user: User, id: string): Promise<void>;
  /** Costs no worker until a shell is opened. */
  attach(user: User, id: string, onNews: (news: TerminalNews) => void): Promise<Attachment>;
}
