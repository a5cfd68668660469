import { assetPath } from "@proofloop/engine";
import { type Config, type Listener, listen, type Service, startService } from "@proofloop/worker";
// The package's main entry would declare Next's global types for the whole engine.
import next from "next/dist/server/next.js";
import { createGate } from "./auth/gate.ts";
import { refusingForeignNames } from "./auth/host-names.ts";
import { provideHost } from "./host.ts";
import { refusingBadEscapes } from "./rest/bad-escapes.ts";
import { openTerminalDoor } from "./terminal/door.ts";

export interface WebServer {
  url: string;
  token: string;
  stop(): Promise<void>;
}

/** Gives the way to close the sockets that the HTTP server no longer counts as its own. */
async function servePages(
  listener: Listener,
  service: Service,
  { dev, ...config }: Config & { dev: boolean },
): Promise<() => void> {
  const gate = createGate(service, config);
  const reportFault = (error: unknown): void => service.logger.fault(error, "A request");
  provideHost({
    engine: service.engine,
    ...gate,
    checkHealth: async () => void (await service.store.settings.get("instance")),
    metrics: service.metrics.text,
    reportFault,
  });
  process.env.NEXT_TELEMETRY_DISABLED = "1";
  const app = next({ dev, dir: assetPath("apps", "web"), httpServer: listener.server });
  await app.prepare();
  listener.handleWith(refusingForeignNames(config, refusingBadEscapes(app.getRequestHandler())));
  return openTerminalDoor(listener.server, {
    ...gate,
    terminals: service.engine.terminals,
    guarded: (handle) => refusingForeignNames(config, handle),
    reportFault,
  });
}

/** The IDE, the API and the worker, on one port. */
export async function serve(config: Config, { dev }: { dev: boolean }): Promise<WebServer> {
  // The port comes first, so that a taken one is reported before any task has been picked up.
  const listener = await listen(config.host, config.port, "PORT");
  let service: Service | undefined;
  let closeSockets: (() => void) | undefined;
  async function stop(): Promise<void> {
    listener.server.close();
    listener.server.closeAllConnections();
    await service?.stop().finally(closeSockets);
  }
  try {
    service = await startService(config);
    closeSockets = await servePages(listener, service, { ...config, dev });
    return { url: config.url ?? listener.url, token: service.token, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
