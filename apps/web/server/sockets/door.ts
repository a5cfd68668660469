import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { finished } from "node:stream";
import { desktopPath, Problem, terminalsPath, type User } from "@proofloop/engine/protocol";
import { WebSocketServer } from "ws";
import type { Host } from "../host.ts";
import { refuse } from "../rest/errors.ts";
import { hangUp, serveDesktop } from "./desktop.ts";
import { responseTo } from "./guard.ts";
import { serveShells } from "./shells.ts";

const ID = "([^/?]{1,200})";
const SHELLS = new RegExp(`^${terminalsPath(ID)}$`);
const DESKTOP = new RegExp(`^${desktopPath(ID)}(\\?control)?$`);
/** The longest input, with every character escaped. */
const MAX_FRAME_BYTES = 32 * 1024;
const SOCKETS_PER_USER = 32;

interface DoorParts extends Pick<Host, "engine" | "authenticate" | "reportFault"> {
  /** As `authenticate`, but counted against no limit. */
  identify(request: Request): Promise<User>;
  /** What stands before every page. */
  guarded(handle: RequestListener): RequestListener;
}

function requestOf({ headers }: IncomingMessage): Request {
  const pairs = Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]);
  return new Request("http://localhost", { headers: pairs });
}

/** Serves the WebSockets that carry shells and desktops. */
export function socketDoor(parts: DoorParts): {
  upgrade(incoming: IncomingMessage, head: Buffer): void;
  close(): void;
} {
  const { terminals, visits } = parts.engine;
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_FRAME_BYTES });
  const users = new WeakMap<object, string>();

  async function admit(incoming: IncomingMessage, response: ServerResponse, head: Buffer): Promise<void> {
    const request = requestOf(incoming);
    const user = await parts.authenticate(request);
    const [, desktopOf, control] = DESKTOP.exec(incoming.url ?? "") ?? [];
    const taskId = desktopOf ?? SHELLS.exec(incoming.url ?? "")?.[1];
    if (!taskId) throw new Problem("not_found", `There is no such socket. Shells are at ${terminalsPath(":id")}.`);
    if ([...sockets.clients].filter((socket) => users.get(socket) === user.id).length >= SOCKETS_PER_USER) {
      throw new Problem("too_many", `You may have shells open in ${SOCKETS_PER_USER} pages. Close one first.`);
    }
    const requireAccess = async (): Promise<void> => terminals.requireAccess(await parts.identify(request), taskId);
    const vnc = desktopOf && (await visits.connect(user, taskId, { control: control !== undefined }));
    // Control must not outlast the connection, even one whose handshake fails. `ws` first hands on what it holds.
    if (vnc) finished(incoming.socket, () => setImmediate(hangUp, vnc));
    response.detachSocket(incoming.socket);
    sockets.handleUpgrade(incoming, incoming.socket, head, (socket) => {
      users.set(socket, user.id);
      if (vnc) return serveDesktop(socket, vnc, requireAccess);
      serveShells(socket, {
        attach: (onNews) => terminals.attach(user, taskId, onNews),
        requireAccess,
        reportFault: parts.reportFault,
      });
    });
  }

  return {
    upgrade(incoming, head) {
      const response = responseTo(incoming);
      parts.guarded(() => admit(incoming, response, head).catch((error) => refuse(response, error)))(
        incoming,
        response,
      );
    },
    close() {
      sockets.close();
      for (const socket of sockets.clients) socket.terminate();
    },
  };
}
