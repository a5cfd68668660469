import { FolderInUse } from "@proofloop/engine";
import { serve, type WebServer } from "@proofloop/web/server";
import { readConfig } from "@proofloop/worker";

interface OwnEngine {
  env: NodeJS.ProcessEnv;
  works: boolean;
  onWarning(sentence: string): void;
}

/** The whole server in this process, on a free loopback port. Gives the refusal while another holds the data folder. */
export async function startOwnEngine({ env, works, onWarning }: OwnEngine): Promise<WebServer | Error> {
  const config = { ...readConfig(env), host: "127.0.0.1", port: 0, metricsPort: null };
  try {
    if (works) return await serve(config, { role: "command", onWarning });
    // What is wrong with sandboxes and models is no concern of one who only looks.
    return await serve({ ...config, concurrency: 0 }, { role: "reader", onWarning() {} });
  } catch (error) {
    if (error instanceof FolderInUse) return error;
    throw error;
  }
}
