import { randomBytes } from "node:crypto";
import { type RequestListener, Server } from "node:http";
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
import { previewDoor } from "./preview/door.ts";
import { previewLinks } from "./preview/links.ts";
import { refusingBadEscapes } from "./rest/bad-escapes.ts";
import { socketDoor } from "./sockets/door.ts";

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
  { config, pages, nextsSockets }: { config: Config; pages: RequestListener; nextsSockets: Server },
): () => void {
  const reportFault = (error: unknown): void => service.logger.fault(error, "A request");
  const { engine, secret, store } = service;
  const links = previewLinks({ secret, previewUrl: config.previewUrl, settings: store.settings });
  const gate = createGate(service, config, links.revoke);
  provideHost({
    engine,
    previewLink: links.link,
    ...gate,
    // A write that changes nothing, since a database on a full disk can still be read.
    checkHealth: async () => void (await store.settings.setOnce("instance", service.instance)),
    isWebhookSecret: (given) => isSame(given, service.webhookSecret),
    metrics: service.metrics.text,
    reportFault,
  });
  const ide = refusingForeignNames(config, refusingBadEscapes(pages));
  const previews = previewDoor({ links, visits: engine.visits, current: store.accounts.current, reportFault });
  const sockets = socketDoor({
    ...gate,
    engine,
    guarded: (handle) => refusingForeignNames(config, handle),
    reportFault,
  });
  listener.handleWith((request, response) =>
    (links.isPreview(request.headers.host) ? previews.handle : ide)(request, response),
  );
  listener.server.on("upgrade", (incoming, socket, head) => {
    if (links.isPreview(incoming.headers.host)) previews.upgrade(incoming, head);
    else if (incoming.url?.startsWith("/ws/")) sockets.upgrade(incoming, head);
    // Next has sockets of its own while it reloads pages.
    else if (!nextsSockets.emit("upgrade", incoming, socket, head)) socket.destroy();
  });
  return sockets.close;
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
    // Next would answer every upgrade of the server that it is given, a preview's too.
    const nextsSockets = new Server();
    const pages = restAndPages(nextsSockets, dev);
    const key = randomBytes(32).toString("base64url");
    closeSockets = openDoors(listener, service, {
      config,
      nextsSockets,
      pages: answeringHandshakes([key, service.token], pages),
    });
    const url = localUrl({ host: config.host, port: (server.address() as AddressInfo).port });
    takeAddressBack = await leaveAddress(config.home, { url, pid: process.pid, role, key });
    return { url: config.url ?? listener.url, token: service.token, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
