import { hasNoSandboxConsent, type Parts } from "@proofloop/engine";
import type { Config } from "../config.ts";
import { checkExecutors } from "./executors.ts";
import { type Finding, findingsOf } from "./finding.ts";
import { checkMachine } from "./machine.ts";
import { checkModels, readSavedKeys, type SavedKeys } from "./models.ts";
import { checkSettings } from "./risks.ts";
import { checkSandbox, trySandbox } from "./sandbox.ts";
import { checkDatabase, checkRedis } from "./services.ts";

/** Every check. `askServer` gives the connected providers when a running server holds the database. */
export async function examine(config: Config, askServer: () => Promise<string[]>): Promise<Finding[]> {
  const [machine, redis, database] = await Promise.all([
    checkMachine(config),
    checkRedis(config),
    checkDatabase(config),
  ]);
  const { store, isHeld, finding } = database;
  async function savedKeys(): Promise<SavedKeys | null> {
    if (store) return readSavedKeys(config, store);
    if (finding.status === "fail") return null;
    return { providers: isHeld ? await askServer() : [], unreadable: 0 };
  }
  try {
    // What a running server was allowed can't be read, so having no sandbox is then only a warning.
    const hasConsent = store ? await hasNoSandboxConsent(store) : isHeld === true;
    const sandbox =
      config.concurrency === 0
        ? [findingsOf("sandbox").ok("not needed, since this process runs no tasks")]
        : [...(await trySandbox(config, hasConsent)), ...checkExecutors(config)];
    const models = checkModels(config, await savedKeys().catch(() => null));
    return [...machine, finding, redis, ...sandbox, models, ...checkSettings(config)];
  } finally {
    await store?.close();
  }
}

/** What is wrong, for a process that has just started. That shows that its database works. */
export async function examineAtStart(config: Config, { store, sandboxes }: Parts): Promise<Finding[]> {
  const findings = await Promise.all([
    checkMachine(config),
    checkRedis(config),
    config.concurrency > 0 ? checkSandbox(sandboxes) : [],
    config.concurrency > 0 ? checkExecutors(config) : [],
    readSavedKeys(config, store).then((saved) => checkModels(config, saved)),
    checkSettings(config),
  ]);
  return findings.flat().filter(({ status }) => status !== "ok");
}
