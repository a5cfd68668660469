import { createHash, randomBytes } from "node:crypto";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { json } from "node:stream/consumers";
import type { Sandbox } from "../../ports/sandbox.ts";
import { messageOf, type ToolOffer } from "../../protocol/index.ts";
import type { Audience } from "../moves.ts";
import { chatFormat } from "./chat.ts";
import type { Format } from "./format.ts";
import { messagesFormat } from "./messages.ts";
import { serveTools } from "./tools.ts";

const MOST_BODY_BYTES = 32 * 1024 * 1024;
const MOST_CONNECTIONS = 16;
const PING_MS = 10_000;

const FORMATS = new Map([
  ["POST /v1/messages", messagesFormat],
  ["POST /v1/chat/completions", chatFormat],
]);

/** All that an outside agent can reach of the worker, for one turn. */
export interface Gateway {
  port: number;
  /** Opens nothing but this gateway. */
  key: string;
  close(): Promise<void>;
}

function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

/** Clients of both formats read this shape. */
function refuse(response: ServerResponse, status: number, message: string): void {
  sendJson(response, status, { type: "error", error: { type: "invalid_request_error", message } });
}

async function takeCall(format: Format, response: ServerResponse, audience: Audience): Promise<void> {
  const { wish, model, isStreamed } = format.read(await json(response.req));
  const gone = new AbortController();
  const pings = isStreamed ? setInterval(() => response.write(format.ping), PING_MS) : undefined;
  response.once("close", () => {
    clearInterval(pings);
    gone.abort();
  });
  if (isStreamed) response.writeHead(200, { "content-type": "text/event-stream" }).write(format.opening(model));
  audience.hear({
    kind: "model",
    wish,
    gone: gone.signal,
    answer(reply) {
      clearInterval(pings);
      if (isStreamed) response.end(format.closing(reply, model));
      else sendJson(response, 200, format.whole(reply, model));
    },
  });
}

function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

export async function openGateway(sandbox: Sandbox, tools: ToolOffer[], audience: Audience): Promise<Gateway> {
  const key = `turn-${randomBytes(24).toString("hex")}`;
  // With no sandbox, the port is open to every user of the machine.
  const hasKey = ({ headers }: IncomingMessage): boolean =>
    [headers["x-api-key"], headers.authorization?.replace(/^Bearer /i, "")].some(
      (sent) => digestOf(String(sent)) === digestOf(key),
    );

  const server = createServer((request, response) => {
    const format = FORMATS.get(`${request.method} ${request.url?.split("?")[0]}`);
    const bytes = Number(request.headers["content-length"]);
    if (!hasKey(request)) refuse(response, 401, "That is not the key of this turn.");
    else if (!format) refuse(response, 404, `Proofloop's gateway serves only ${[...FORMATS.keys()].join(" and ")}.`);
    else if (bytes <= MOST_BODY_BYTES)
      takeCall(format, response, audience).catch((error: unknown) => refuse(response, 400, messageOf(error)));
    else refuse(response, 413, `A request needs a Content-Length of at most ${MOST_BODY_BYTES}.`);
  });
  server.on("upgrade", (request: IncomingMessage, stream: Duplex, head: Buffer) => {
    if (!hasKey(request)) return void stream.destroy();
    stream.unshift(head);
    serveTools(stream, tools, audience);
  });

  let connections = 0;
  const { port, close } = await sandbox.listen((stream) => {
    if (connections === MOST_CONNECTIONS) return void stream.destroy();
    connections++;
    server.emit(
      "connection",
      stream.once("close", () => connections--),
    );
  });
  return { port, key, close };
}
