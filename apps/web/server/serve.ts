import { randomBytes } from "node:crypto";
import type { RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import {
  type Address,
  answeringHandshakes,
  type Config,
  type Listener,
  leaveAddress,
  listen,
  localUrl,
  type Service,
  startService,
} from "@proofloop/worker";
import { createGate } from "./auth/gate.ts";
import { refusingForeignNames } from "./auth/host-names.ts";
import { isSame } from "./auth/owner.ts";
import { provideHost } from "./host.ts";
import { restAndPages } from "./pages.ts";
import { refusingBadEscapes } from "./rest/bad-escapes.ts";
import { openTerminalDoor } from "./terminal/door.ts";

export interface WebServer {
  url: string;
  token: string;
  stop(): Promise<void>;
}

interface ServeOptions {
  role: Address["role"];
  dev?: boolean;
  /** Takes the place of the log. */
  onWarning?(sentence: string): void;
}

/** Gives the way to close the sockets that the HTTP server no longer counts as its own. */
function openDoors(
  listener: Listener,
  service: Service,
  { config, pages }: { config: Config; pages: RequestListener },
): () => void {
  const gate = createGate(service, config);
  const reportFault = (error: unknown): void => service.logger.fault(error, "A request");
  provideHost({
    engine: service.engine,
    ...gate,
    checkHealth: async () => void (await service.store.settings.get("instance")),
    isWebhookSecret: (given) => isSame(given, service.webhookSecret),
    metrics: service.metrics.text,
    reportFault,
  });
  listener.handleWith(refusingForeignNames(config, refusingBadEscapes(pages)));
  return openTerminalDoor(listener.server, {
    ...gate,
    terminals: service.engine.terminals,
    guarded: (handle) => refusingForeignNames(config, handle),
    reportFault,
  });
}

/** The IDE, the API and the worker, on one port, whose address it leaves in the data folder. */
export async function serve(config: Config, { role, dev = false, onWarning }: ServeOptions): Promise<WebServer> {
  // The port comes first, so that a taken one is reported before any task has been picked up.
  const listener = await listen(config.host, config.port, "PORT");
  const { server } = listener;
  let service: Service | undefined;
  let closeSockets: (() => void) | undefined;
  let takeAddressBack: (() => Promise<void>) | undefined;
  async function stop(): Promise<void> {
    server.close();
    server.closeAllConnections();
    await takeAddressBack?.().catch((error: unknown) => service?.logger.fault(error, "Stopping"));
    await service?.stop().finally(closeSockets);
  }
  try {
    service = await startService(config, onWarning);
    const pages = restAndPages(server, dev);
    const key = randomBytes(32).toString("base64url");
    closeSockets = openDoors(listener, service, { config, pages: answeringHandshakes([key, service.token], pages) });
    const url = localUrl({ host: config.host, port: (server.address() as AddressInfo).port });
    takeAddressBack = await leaveAddress(config.home, { url, pid: process.pid, role, key });
    return { url: config.url ?? listener.url, token: service.token, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
