import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@proofloop/engine/protocol";
import { listenForStop, takeSettings } from "../lifetime.ts";
import { type ReachedEngine, type ReachOptions, reachEngine } from "./reach.ts";

const PATIENCE_MINUTES = 10;
const PAUSE_SECONDS = 20;

interface SessionOptions extends Pick<ReachOptions, "otherwise" | "patienceMs"> {
  /** Where the session's remarks go, and how a live line is taken away. */
  progress: { note(text: string): void; rest(): void };
}

export interface Session {
  engine: ReachedEngine;
  /** Aborts at Ctrl-C. */
  signal: AbortSignal;
  /** Set it once work has begun. It is said if the command is stopped or loses the engine. */
  wayBack?: string;
  /** For work that must not go on without the command. It is called however that ends, while the engine is there. */
  pause?(): Promise<unknown>;
}

async function hasPaused({ pause }: Session, note: (text: string) => void): Promise<boolean> {
  if (!pause) return false;
  const tooLate = sleep(PAUSE_SECONDS * 1000, `The engine did not answer in ${PAUSE_SECONDS} s.`, { ref: false });
  const fault = await Promise.race([pause().then(() => null, messageOf), tooLate]);
  if (fault !== null) note(`The work could not be paused and saved. ${fault}`);
  return fault === null;
}

/** Does a command's work with an engine, and stops one that ran here however the work ends. Gives the exit code. */
export async function withEngine(
  { otherwise, progress, patienceMs = PATIENCE_MINUTES * 60_000 }: SessionOptions,
  work: (session: Session) => Promise<number>,
): Promise<number> {
  const engine = await reachEngine({
    otherwise,
    patienceMs,
    env: takeSettings(),
    onWarning: progress.note,
    onOutage: (cause) => progress.note(`The server is away (${cause}). Trying for ${patienceMs / 60_000} min.`),
    onTakeOver: () => progress.note("The command whose engine was in use has ended, so this one runs the engine now."),
  }).catch((error: unknown) => {
    progress.rest();
    throw error;
  });
  const { signal, told } = listenForStop();
  const session: Session = { engine, signal };
  try {
    return await Promise.race([told, work(session)]);
  } catch (error) {
    if (!session.wayBack) throw error;
    // The input was right, so this is not exit code 2.
    progress.note(`proofloop: ${messageOf(error)} The work is kept. ${session.wayBack}`);
    return 1;
  } finally {
    progress.rest();
    const isPaused = await hasPaused(session, progress.note);
    await engine.close();
    if (signal.aborted && session.wayBack) {
      const fate = isPaused || engine.isOwn ? "Paused, and nothing is lost." : "The work goes on without this command.";
      progress.note(`${fate} ${session.wayBack}`);
    }
  }
}
