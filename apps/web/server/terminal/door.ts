import { type IncomingMessage, type RequestListener, type Server, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import type { Engine } from "@proofloop/engine/api";
import { Problem, terminalsPath, type User } from "@proofloop/engine/protocol";
import { WebSocketServer } from "ws";
import type { Host } from "../host.ts";
import { errorResponse } from "../rest/errors.ts";
import { serveSocket } from "./socket.ts";

const PATH = new RegExp(`^${terminalsPath("([^/?]{1,200})")}$`);
/** The longest input, with every character escaped. */
const MAX_FRAME_BYTES = 32 * 1024;
const SOCKETS_PER_USER = 32;

interface DoorParts extends Pick<Host, "authenticate" | "reportFault"> {
  terminals: Engine["terminals"];
  /** As `authenticate`, but counted against no limit. */
  identify(request: Request): Promise<User>;
  /** What stands before every page. */
  guarded(handle: RequestListener): RequestListener;
}

function requestOf({ headers }: IncomingMessage): Request {
  const pairs = Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]);
  return new Request("http://localhost", { headers: pairs });
}

async function refuse(response: ServerResponse, error: unknown): Promise<void> {
  const refusal = errorResponse(error);
  response.writeHead(refusal.status, Object.fromEntries(refusal.headers)).end(await refusal.text());
}

/** Serves the WebSockets that carry shells. Gives the way to close them all. */
export function openTerminalDoor(server: Server, parts: DoorParts): () => void {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_FRAME_BYTES });
  const users = new WeakMap<object, string>();

  async function admit(incoming: IncomingMessage, response: ServerResponse, head: Buffer): Promise<void> {
    const request = requestOf(incoming);
    const user = await parts.authenticate(request);
    const taskId = PATH.exec(incoming.url ?? "")?.[1];
    if (!taskId) throw new Problem("not_found", `There is no such socket. Shells are at ${terminalsPath(":id")}.`);
    if ([...sockets.clients].filter((socket) => users.get(socket) === user.id).length >= SOCKETS_PER_USER) {
      throw new Problem("too_many", `You may have shells open in ${SOCKETS_PER_USER} pages. Close one first.`);
    }
    response.detachSocket(incoming.socket);
    sockets.handleUpgrade(incoming, incoming.socket, head, (socket) => {
      users.set(socket, user.id);
      serveSocket(socket, {
        attach: (onNews) => parts.terminals.attach(user, taskId, onNews),
        requireAccess: async () => parts.terminals.requireAccess(await parts.identify(request), taskId),
        reportFault: parts.reportFault,
      });
    });
  }

  server.on("upgrade", (incoming: IncomingMessage, socket: Socket, head: Buffer) => {
    // Next has sockets of its own while it reloads pages.
    if (!incoming.url?.startsWith("/ws/")) return;
    socket.on("error", () => socket.destroy());
    const response = new ServerResponse(incoming);
    response.shouldKeepAlive = false;
    response.assignSocket(socket);
    response.once("finish", () => socket.destroySoon());
    parts.guarded(() => admit(incoming, response, head).catch((error) => refuse(response, error)))(incoming, response);
  });

  return () => {
    sockets.close();
    for (const socket of sockets.clients) socket.terminate();
  };
}
