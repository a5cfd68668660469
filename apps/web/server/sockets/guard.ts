import { type IncomingMessage, ServerResponse } from "node:http";
import type { WebSocket } from "ws";

const CHECK_MS = 3000;
const UNANSWERED_PINGS = 20;

/** Ends a socket whose other end has gone, and asks again and again whether its user may still have it. */
export function keepChecking(socket: WebSocket, check: () => void): void {
  let pings = 0;
  const checks = setInterval(() => {
    if (++pings > UNANSWERED_PINGS) return socket.terminate();
    socket.ping();
    check();
  }, CHECK_MS);
  socket.on("pong", () => {
    pings = 0;
  });
  // After a frame that breaks the protocol or the limit, `ws` closes the socket itself, with the code that says why.
  socket.on("error", () => {});
  socket.once("close", () => clearInterval(checks));
}

/** The way to refuse an upgrade as any other request is refused. */
export function responseTo(incoming: IncomingMessage): ServerResponse {
  const { socket } = incoming;
  socket.on("error", () => socket.destroy());
  const response = new ServerResponse(incoming);
  response.shouldKeepAlive = false;
  response.assignSocket(socket);
  return response.once("finish", () => socket.destroySoon());
}
