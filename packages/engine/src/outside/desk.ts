import { currentConversation, type RunState } from "../core/state.ts";
import type { Session } from "./session.ts";

/** Null where no agent is in the middle of a turn. */
function turnOf(state: RunState): string | null {
  const { visit, ended } = state;
  return visit?.briefed && visit.outcome === null && !ended ? `${visit.id}:${currentConversation(state).id}` : null;
}

/** The place of the one outside agent that can be at work in a workspace. It is kept for one turn. */
export class Desk {
  session: Session | null = null;
  private turn: string | null = null;
  private closing = Promise.resolve("");

  seat(session: Session, state: RunState): void {
    [this.session, this.turn] = [session, turnOf(state)];
  }

  async keepFor(state: RunState): Promise<void> {
    await (this.session && this.turn !== turnOf(state) ? this.clear() : this.closing);
  }

  /** Gives the program's last words. */
  clear(): Promise<string> {
    if (this.session) this.closing = this.session.close();
    this.session = null;
    return this.closing;
  }
}
