import type { Duplex } from "node:stream";
import type { Live, User } from "../protocol/index.ts";

/** A person's way to the servers and the desktop in a task's sandbox, on whichever worker holds it. */
export interface Visits {
  /** Calls for no worker. `isWatching` keeps open what the person has opened. */
  live(user: User, id: string, how: { isWatching: boolean }): Promise<Live>;
  /** Opens the workspace if need be. Throws `conflict` with the reason if it does not start. */
  start(user: User, id: string, what: "preview" | "desktop"): Promise<Live>;
  /** Throws `conflict` when nothing answers there. */
  connect(user: User, id: string, to: { port: number } | { control: boolean }): Promise<Duplex>;
}
