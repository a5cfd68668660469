import type { Keychain } from "../keys/keychain.ts";
import type { Executors } from "../outside/declarations.ts";
import type { AddressPolicy } from "../policy/addresses.ts";
import type { GitHub } from "../ports/github.ts";
import type { Logger } from "../ports/logger.ts";
import type { Meter } from "../ports/meter.ts";
import type { Models } from "../ports/models.ts";
import type { Note } from "../ports/notes.ts";
import type { Queue } from "../ports/queue.ts";
import type { Sandboxes } from "../ports/sandbox.ts";
import type { Store } from "../ports/store.ts";
import type { Web } from "../ports/web.ts";
import type { Blobs, FileLimits, Repositories } from "../ports/workspace.ts";
import type { Routing } from "../protocol/index.ts";
import type { Health } from "../routing/health.ts";
import type { RunLog } from "./run-log.ts";

/** The adapters that the commands and the worker run on. */
export interface Parts {
  /** The data folder. */
  home: string;
  store: Store;
  queue: Queue;
  log: RunLog;
  keychain: Keychain;
  models: Models;
  /** The operator's settings, and what this process has seen of each model. */
  routing: { settings: Routing; health: Health };
  sandboxes: Sandboxes;
  executors: Executors;
  /** The repositories as one user may reach them. Changed files go to `blobs`. */
  repositoriesOf(owner: string, blobs: Blobs): Promise<Repositories>;
  github: GitHub;
  web: Web;
  addresses: AddressPolicy;
  meter: Meter;
  limits: FileLimits;
  note: Note;
  logger: Logger;
}
