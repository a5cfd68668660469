import { type Duplex, pipeline } from "node:stream";
import { createWebSocketStream, type WebSocket } from "ws";
import { keepChecking } from "./guard.ts";

/** Joins one socket to a task's VNC server. */
export function serveDesktop(socket: WebSocket, vnc: Duplex, requireAccess: () => Promise<void>): void {
  const page = createWebSocketStream(socket);
  const end = (): void => {
    vnc.destroy();
    socket.close();
  };
  keepChecking(socket, () => requireAccess().catch(end));
  pipeline(vnc, page, end);
  pipeline(page, vnc, end);
}
