import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, Problem } from "@proofloop/engine/protocol";

/** Longer than the clients' own idle limits, so that none reuses a connection just as it closes. */
const KEEP_ALIVE_MS = 65_000;

export interface Listener {
  server: Server;
  url: string;
  /** Until this is called, every request gets 503. */
  handleWith(handler: RequestListener): void;
}

const stillStarting: RequestListener = (_request, response) => {
  response.writeHead(503, { "content-type": "application/json", "retry-after": "1", refresh: "1" });
  response.end(
    JSON.stringify({ error: { code: "unavailable", message: "Proofloop is starting. Try again in a moment." } }),
  );
};

/** `setting` names the variable that the port came from. */
export async function listen(host: string, port: number, setting: string): Promise<Listener> {
  let handler = stillStarting;
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => handler(request, response));
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const isTaken = error instanceof Error && "code" in error && error.code === "EADDRINUSE";
    throw new Problem(
      "unavailable",
      isTaken
        ? `Port ${port} is already in use on ${host}. Stop the program that has it, or set ${setting} to another port.`
        : `Proofloop can't listen on ${host}, port ${port} (${messageOf(error)}). Check PROOFLOOP_HOST and ${setting}.`,
    );
  }
  const shownHost = ["0.0.0.0", "::"].includes(host) ? "localhost" : host.includes(":") ? `[${host}]` : host;
  return {
    server,
    url: `http://${shownHost}:${(server.address() as AddressInfo).port}`,
    handleWith(next) {
      handler = next;
    },
  };
}
