import { type IncomingMessage, request, type ServerResponse } from "node:http";
import { type Duplex, pipeline } from "node:stream";
import type { Engine } from "@proofloop/engine/api";
import { isProblem, messageOf, PagePath, Problem, type User } from "@proofloop/engine/protocol";
import { responseTo } from "../sockets/guard.ts";
import { IN_A_FRAME, PASS_COOKIE, passIn, toBrowser, toServer } from "./headers.ts";
import { ENTRANCE, PASS_SECONDS, type PreviewLinks } from "./links.ts";

interface DoorParts {
  links: PreviewLinks;
  visits: Engine["visits"];
  /** The user as they are now, or null for one who has been removed. */
  current(user: User): Promise<User | null>;
  reportFault(error: unknown): void;
}

export interface PreviewDoor {
  handle(incoming: IncomingMessage, response: ServerResponse): void;
  upgrade(incoming: IncomingMessage, head: Buffer): void;
}

const STRANGER =
  "This preview is for its task's owner. Open it from the task's page, in a browser that keeps partitioned cookies.";

function tell(response: ServerResponse, status: number, text: string): void {
  if (response.headersSent) return void response.destroy();
  response
    .writeHead(status, { "content-type": "text/plain; charset=utf-8", "x-content-type-options": "nosniff" })
    .end(text);
}

/** Passes each request for a preview's host name on to its server in the sandbox. Nothing of the IDE is served there. */
export function previewDoor({ links, visits, current, reportFault }: DoorParts): PreviewDoor {
  async function enter({ url = "", headers: { host = "" } }: IncomingMessage, response: ServerResponse): Promise<void> {
    const query = new URLSearchParams(url.slice(ENTRANCE.length));
    const ticket = await links.open(query.get("ticket") ?? "", "ticket", host);
    if (!ticket) throw new Problem("unauthorized", STRANGER);
    const { pathname, search, hash } = new URL(PagePath.catch("/").parse(query.get("path")), "http://preview");
    const cookie = `${PASS_COOKIE}=${await links.seal(ticket, "pass", host)}; Path=/; HttpOnly; Max-Age=${PASS_SECONDS}; ${IN_A_FRAME}`;
    const location = pathname.replace(/^\/+/, "/") + search + hash;
    response.writeHead(303, { location, "set-cookie": cookie, "cache-control": "no-store" }).end();
  }

  async function forward(incoming: IncomingMessage, response: ServerResponse, head: Buffer | null): Promise<void> {
    const { method, url: path, headers, socket } = incoming;
    const pass = await links.open(passIn(headers), "pass", headers.host ?? "");
    const user = pass && (await current(pass.user));
    if (!pass || !user) throw new Problem("unauthorized", STRANGER);
    const { port, taskId } = pass;
    const stream = await visits.connect(user, taskId, { port });
    response.once("close", () => stream.destroy());
    if (socket.destroyed) return void stream.destroy();
    const outgoing = request({ method, path, headers: toServer(headers, port), createConnection: () => stream });
    outgoing.on("error", (error) => tell(response, 502, `The server on port ${port} gave no answer: ${error.message}`));
    outgoing.on("response", (answer) => {
      try {
        response.writeHead(answer.statusCode ?? 502, toBrowser(answer.headers, port)).flushHeaders();
        pipeline(answer, response, () => {});
      } catch (error) {
        tell(response, 502, `The server on port ${port} gave an answer that is not valid: ${messageOf(error)}`);
      }
    });
    if (!head) return void incoming.pipe(outgoing);
    outgoing.end().on("upgrade", (answer: IncomingMessage, server: Duplex, early: Buffer) => {
      const lines = Object.entries(toBrowser(answer.headers, port)).flatMap(([name, value]) =>
        [value].flat().map((each) => `${name}: ${each}`),
      );
      socket.write(["HTTP/1.1 101 Switching Protocols", ...lines, "", ""].join("\r\n"));
      socket.write(early);
      if (head.length > 0) server.write(head);
      pipeline(server, socket, () => socket.destroy());
      pipeline(socket, server, () => server.destroy());
    });
  }

  function refuse(response: ServerResponse, error: unknown): void {
    if (!isProblem(error)) reportFault(error);
    const isDenied = isProblem(error) && ["unauthorized", "forbidden", "not_found"].includes(error.code);
    tell(
      response,
      isDenied ? 403 : 502,
      isProblem(error) ? error.message : "Proofloop failed. Its output has the cause.",
    );
  }

  return {
    handle(incoming, response) {
      const work = incoming.url?.startsWith(`${ENTRANCE}?`)
        ? enter(incoming, response)
        : forward(incoming, response, null);
      work.catch((error: unknown) => refuse(response, error));
    },
    upgrade(incoming, head) {
      const response = responseTo(incoming);
      forward(incoming, response, head).catch((error: unknown) => refuse(response, error));
    },
  };
}
