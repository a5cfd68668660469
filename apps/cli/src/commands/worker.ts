import { Problem } from "@proofloop/engine/protocol";
import { readConfig, startService } from "@proofloop/worker";
import { listenForStop, takeSettings } from "../lifetime.ts";

/** `proofloop worker`. Resolves once it has been told to stop, and has drained. */
export async function workerCommand(): Promise<void> {
  const config = readConfig(takeSettings());
  const { told } = listenForStop();
  if (!config.team || config.concurrency === 0) {
    throw new Problem(
      "invalid_input",
      "A worker joins a team. Set PROOFLOOP_DATABASE_URL, PROOFLOOP_REDIS_URL and PROOFLOOP_SECRET as for its server, with PROOFLOOP_CONCURRENCY above 0. Without a team, `proofloop serve` runs tasks itself.",
    );
  }
  const { logger, stop } = await startService(config);
  logger.info("The worker is ready", { concurrency: config.concurrency });
  await told;
  logger.info("The worker is draining", { seconds: config.drainMs / 1000 });
  await stop();
  logger.info("The worker has stopped", {});
}
