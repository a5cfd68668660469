import {
  createAddressPolicy,
  createAutopilot,
  createEngine,
  createHealth,
  createKeychain,
  createKeyring,
  createModels,
  createRunLog,
  createVault,
  createWeb,
  type Engine,
  type Heartbeat,
  hasNoSandboxConsent,
  type Installation,
  type Keychain,
  type Logger,
  loadNotes,
  type Parts,
  type Store,
  startCourier,
  startHeartbeat,
  startWorker,
  withTourModel,
} from "@proofloop/engine";
import { type Backing, openBacking } from "./backing.ts";
import { discardUnusedCopies, startCleanUp } from "./clean-up.ts";
import type { Config } from "./config.ts";
import { examineAtStart } from "./doctor/index.ts";
import { createLogger } from "./logger.ts";
import { createMetrics, type Metrics, serveMetrics } from "./metrics.ts";
import { reachRepositories } from "./repositories.ts";
import { reportedStatus, startSandboxReports } from "./sandbox-reports.ts";
import { readSecrets, type Secrets } from "./secrets.ts";
import { openWorkspaces } from "./workspaces.ts";

const WARM_UP_AFTER_MS = 2000;

/** The engine and, unless its concurrency is 0, a worker. */
export interface Service extends Secrets {
  engine: Engine;
  store: Store;
  logger: Logger;
  metrics: Pick<Metrics, "text">;
  instance: string;
  heartbeat: Heartbeat | null;
  stop(): Promise<void>;
}

async function assemble(
  config: Config,
  backing: Backing,
  { logger, secrets }: { logger: Logger; secrets: Secrets },
): Promise<Parts & { meter: Metrics }> {
  const { store, queue, folder } = backing;
  const { token, secret, callbackSecret } = secrets;
  const addresses = createAddressPolicy(config.trustedHosts);
  const vault = createVault(store.credentials, queue, { secret, oldSecrets: config.oldSecrets });
  const keychain = createKeychain({
    server: config.connections,
    secrets: [
      token,
      secret,
      callbackSecret,
      secrets.webhookSecret,
      ...config.oldSecrets,
      ...[config.github.token, config.telegram?.token, config.search?.key].flatMap((key) => key ?? []),
    ],
    keyring: createKeyring(queue, secret),
    vault,
    addresses,
  });
  if (config.oldSecrets.length > 0) logger.info("Saved keys were sealed under the new secret", await vault.rotate());

  const workspaces = await openWorkspaces(config, {
    folder,
    allowNone: () => hasNoSandboxConsent(store),
  });
  await workspaces.reap();
  await discardUnusedCopies(folder).catch((error: unknown) => logger.fault(error, "Cleaning up"));
  const meter = createMetrics(store, logger);
  return {
    home: config.home,
    store,
    queue,
    keychain,
    addresses,
    web: createWeb(config.search, addresses),
    sandboxes: workspaces.sandboxes,
    executors: config.executors,
    meter,
    logger,
    ...reachRepositories({ config, workspaces, keychain, addresses }),
    log: createRunLog({ runs: store.runs, queue, keychain, meter }),
    models: withTourModel(createModels(config.models)),
    routing: { settings: config.routing, health: createHealth() },
    limits: config.limits,
    note: loadNotes(),
  };
}

async function runBot(
  { telegram, url: pages, leaseMs, team }: Config,
  { installation, engine, secrets }: { installation: Installation; engine: Engine; secrets: Secrets },
): Promise<{ stop(): Promise<void> } | null> {
  if (!telegram) return null;
  // Loaded here, so that a server with no bot does not hold grammY in memory.
  const { startBot } = await import("./telegram/index.ts");
  return startBot(installation, engine, {
    ...telegram,
    webhookSecret: secrets.webhookSecret,
    pages,
    leaseMs,
    isAlone: !team,
  });
}

export async function startService(config: Config, onWarning?: (sentence: string) => void): Promise<Service> {
  let keychain: Keychain | undefined;
  const logger = createLogger(() => keychain?.allKeys() ?? [], onWarning);
  const backing = await openBacking(config, logger);
  try {
    const secrets = await readSecrets(config);
    const parts = await assemble(config, backing, { logger, secrets });
    keychain = parts.keychain;
    const { defaultModel, builderSkills } = config;
    const scraped =
      config.metricsPort === null ? null : await serveMetrics(parts.meter, config.host, config.metricsPort);
    const works = config.concurrency > 0;
    const worker = works ? startWorker(parts, config) : null;
    const courier = works ? startCourier(parts, secrets.callbackSecret) : null;
    const choosesSandbox = config.sandbox.choice === "auto";
    const reports = works && config.team ? startSandboxReports(parts, { heedsConsent: choosesSandbox }) : null;
    const sandboxes = works ? parts.sandboxes : { ...parts.sandboxes, status: () => reportedStatus(parts.store) };
    // Later, so that the start doesn't wait for it.
    if (works) setTimeout(() => parts.models.warmUp(), WARM_UP_AFTER_MS).unref();
    const cleanUp = startCleanUp(config, backing, logger);
    const examined = examineAtStart(config, parts).then(
      (findings) => {
        for (const { message, ...fields } of findings) logger.warn(message, fields);
      },
      (error: unknown) => logger.fault(error, "The checks at the start"),
    );
    const autopilot = createAutopilot(parts, config.tickMs);
    const installation = { ...parts, defaultModel, builderSkills, sandboxes, choosesSandbox, autopilot };
    const engine = createEngine(installation);
    const heartbeat = works ? startHeartbeat(installation, config) : null;
    const bot = works ? await runBot(config, { installation, engine, secrets }) : null;
    return {
      ...secrets,
      engine,
      heartbeat,
      store: backing.store,
      logger,
      metrics: parts.meter,
      instance: backing.instance,
      async stop() {
        await Promise.all([worker?.stop(config.drainMs), heartbeat?.stop(), bot?.stop()]);
        await Promise.all([courier?.stop(), reports?.stop(), cleanUp.stop(), examined]);
        scraped?.close();
        await backing.close();
      },
    };
  } catch (error) {
    await backing.close();
    throw error;
  }
}
