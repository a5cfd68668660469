import { setTimeout as sleep } from "node:timers/promises";
import { Problem } from "@proofloop/engine/protocol";
import { localUrl, readPlace } from "@proofloop/worker/find";
import { type ApiClient, createApiClient, noAnswer, type Patience } from "../api-client.ts";
import { type Found, findEngine } from "./find.ts";

/** How long a process may hold the data folder without answering, as one does while it starts or stops. */
const HELD_MS = 60_000;
const MOST_PAUSE_MS = 400;

export interface ReachOptions extends Patience {
  /**
   * What happens when no engine runs. `work` runs one here, which like a server goes on with the data folder's
   * unfinished tasks. `read` runs one that answers and records, but works on nothing. `fail` throws `unavailable`.
   */
  otherwise: "work" | "read" | "fail";
  /** Default: this process's. */
  env?: NodeJS.ProcessEnv;
  /** Gets the warnings and faults of an engine that runs here. */
  onWarning?(sentence: string): void;
  /** The command whose engine was in use has ended, and this process has taken its place, at another address. */
  onTakeOver?(): void;
}

export interface ReachedEngine {
  client: ApiClient;
  /** Who runs it now. A `reader` works on no task, and a `command` only for as long as it lasts. */
  readonly role: Found["role"];
  /** Whether it runs in this process, so that `close` halts its tasks. */
  readonly isOwn: boolean;
  /** A link that signs a browser in and leads to `path`. It holds the token, unless that is a setting. */
  signInLink(path: string): string;
  /** Stops an engine that runs here. Its tasks go on from their logs in the next one. */
  close(): Promise<void>;
}

/** The one way to an engine: the running server, else another command's engine, else one in this process. */
export async function reachEngine(options: ReachOptions): Promise<ReachedEngine> {
  const { otherwise, env = process.env, onWarning = () => {} } = options;
  const place = readPlace(env);
  const works = otherwise === "work";
  let stopOwn: (() => Promise<void>) | undefined;
  let isClosed = false;

  async function findUseful(): Promise<Found | null> {
    const found = await findEngine(place);
    return works && found?.role === "reader" ? null : found;
  }

  async function findOrStart(): Promise<Found> {
    // The pause is random, because two that claim the folder together can both be refused.
    for (const deadline = Date.now() + HELD_MS; !isClosed; await sleep(Math.random() * MOST_PAUSE_MS)) {
      const found = await findUseful();
      if (found) return found;
      if (otherwise === "fail") throw noAnswer(localUrl(place), "no server of this data folder runs");
      const { startOwnEngine } = await import("./own.ts");
      const own = await startOwnEngine({ env, works, onWarning });
      if (!(own instanceof Error)) {
        stopOwn = own.stop;
        return { url: own.url, token: own.token, role: works ? "command" : "reader" };
      }
      if (Date.now() > deadline) throw own;
    }
    throw closed();
  }

  let current = await findOrStart();

  async function findAgain(): Promise<Found | null> {
    // A server is waited for. To take its folder would keep it from starting again.
    const found = current.role === "server" || otherwise === "fail" ? await findUseful() : await findOrStart();
    current = found ?? current;
    if (stopOwn) options.onTakeOver?.();
    return found;
  }

  let finding: Promise<Found | null> | undefined;
  async function locate(): Promise<Found | null> {
    if (isClosed) throw closed();
    if (stopOwn) return current;
    finding ??= findAgain().finally(() => {
      finding = undefined;
    });
    return finding;
  }

  let closing: Promise<void> | undefined;
  const client = createApiClient(current, { ...options, locate });
  return {
    client,
    get role() {
      return current.role;
    },
    get isOwn() {
      return stopOwn !== undefined;
    },
    signInLink: (path) => `${current.url}/login?next=${path}${place.token ? "" : `#token=${current.token}`}`,
    close() {
      isClosed = true;
      closing ??= Promise.allSettled([finding]).then(() => stopOwn?.());
      return closing;
    },
  };
}

function closed(): Problem {
  return new Problem("unavailable", "The way to the engine has been closed.");
}
