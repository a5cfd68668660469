import { mkdir } from "node:fs/promises";
import {
  createEngine,
  createKeychain,
  createModels,
  createRunLog,
  createSealer,
  type Engine,
  hasNoSandboxConsent,
  inProcessQueue,
  type Logger,
  loadNotes,
  savedConnections,
  startWorker,
  withTourModel,
} from "@proofloop/engine";
import { messageOf, Problem } from "@proofloop/engine/protocol";
import type { Config } from "./config.ts";
import { createLogger } from "./logger.ts";
import { keptSecret } from "./secrets.ts";
import { instanceOf, openWorkspaces } from "./workspaces.ts";

const WARM_UP_AFTER_MS = 2000;

/** The engine with its embedded database and a worker, all in this process. */
export interface Service {
  engine: Engine;
  logger: Logger;
  instance: string;
  token: string;
  secret: string;
  stop(): Promise<void>;
}

async function makeDataFolder(home: string): Promise<void> {
  try {
    await mkdir(home, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new Problem(
      "unavailable",
      `The data folder can't be made (${messageOf(error)}). Set PROOFLOOP_HOME to a folder that you may write to.`,
    );
  }
}

export async function startService(config: Config): Promise<Service> {
  const { home } = config;
  await makeDataFolder(home);
  // Loaded late, so that commands with no database don't wait for Prisma and PGlite.
  const { openEmbeddedStore } = await import("@proofloop/engine/embedded-store");
  const store = await openEmbeddedStore(home);
  try {
    const token = config.token ?? (await keptSecret(home, "token"));
    const secret = config.secret ?? (await keptSecret(home, "secret"));
    const keychain = createKeychain(config.connections, savedConnections(store.credentials, createSealer(secret)));
    const queue = inProcessQueue();
    const { sandboxes, repositories } = await openWorkspaces(config, {
      blobs: store.blobs,
      allowNone: () => hasNoSandboxConsent(store),
    });
    await sandboxes.reap();
    await repositories.reap();
    const parts = {
      store,
      queue,
      keychain,
      sandboxes,
      repositories,
      log: createRunLog(store.runs, queue, keychain),
      models: withTourModel(createModels(config.models)),
      limits: config.limits,
      note: loadNotes(),
      logger: createLogger(keychain.allKeys),
    };
    // Later, so that the start doesn't wait for it.
    setTimeout(() => parts.models.warmUp(), WARM_UP_AFTER_MS).unref();
    const worker = startWorker(parts, config.concurrency);
    return {
      engine: createEngine({
        ...parts,
        home,
        defaultModel: config.defaultModel,
        choosesSandbox: config.sandbox.choice === "auto",
      }),
      logger: parts.logger,
      instance: await instanceOf(home),
      token,
      secret,
      async stop() {
        await worker.stop();
        await store.close();
      },
    };
  } catch (error) {
    await store.close();
    throw error;
  }
}
