import type { Duplex } from "node:stream";
import type { WebSocket } from "ws";
import { keepChecking } from "./guard.ts";

const MAX_UNSENT_BYTES = 1024 * 1024;
const LAST_KEYS_MS = 5000;

/** The keys that a person pressed just before they left are still on their way. */
export function hangUp(vnc: Duplex): void {
  vnc.end().resume();
  setTimeout(() => vnc.destroy(), LAST_KEYS_MS).unref();
}

/** Joins one socket to a task's VNC server. */
export function serveDesktop(socket: WebSocket, vnc: Duplex, requireAccess: () => Promise<void>): void {
  keepChecking(socket, () => requireAccess().catch(() => socket.terminate()));
  vnc.on("data", (bytes: Buffer) => {
    vnc.pause();
    socket.send(bytes, () => vnc.resume());
  });
  vnc.once("end", () => socket.close()).once("close", () => socket.close());
  socket.on("message", (bytes) => {
    if (vnc.writableLength > MAX_UNSENT_BYTES) socket.terminate();
    else if (vnc.writable) vnc.write(bytes);
  });
}
