import { messageOf } from "@proofloop/engine/protocol";
import { listenForStop, takeSettings } from "../lifetime.ts";
import { type ReachedEngine, type ReachOptions, reachEngine } from "./reach.ts";

const PATIENCE_MINUTES = 10;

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
    await engine.close();
    if (signal.aborted && session.wayBack) {
      const fate = engine.isOwn ? "Paused, and nothing is lost." : "The work goes on without this command.";
      progress.note(`${fate} ${session.wayBack}`);
    }
  }
}
