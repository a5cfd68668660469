import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onLoopback } from "@proofloop/engine/testing/loopback.ts";
import { Webhook } from "standardwebhooks";
import { z } from "zod";

const CALLBACK_SECRET = `whsec_${Buffer.from("a made-up secret for callbacks").toString("base64")}`;
const Headers = z.object({
  "webhook-id": z.string(),
  "webhook-timestamp": z.string(),
  "webhook-signature": z.string(),
});

export interface Receiver {
  url: string;
  /** The settings with which a server may call it, and signs as it expects. */
  variables: Record<string, string>;
  /** Every rightly signed request, also those that `status` refused. */
  attempts: { id: string; at: number; status: number; body: Record<string, unknown> }[];
  /** What it answers with from now on. */
  status: number;
  /** The bodies that it accepted, each once. */
  received(): Record<string, unknown>[];
  close(): Promise<void>;
}

/** A callback's receiver on loopback. It checks signatures as a real one would, and answers 401 to a bad one. */
export async function startReceiver(): Promise<Receiver> {
  const server = createServer(async (request, response) => {
    try {
      const headers = Headers.parse(request.headers);
      const body = z.looseObject({}).parse(new Webhook(CALLBACK_SECRET).verify(await text(request), headers));
      receiver.attempts.push({ id: headers["webhook-id"], at: Date.now(), status: receiver.status, body });
      response.writeHead(receiver.status).end();
    } catch {
      response.writeHead(401).end();
    }
  });
  const { url, close } = await onLoopback(server);
  const receiver: Receiver = {
    url: `${url}/hook`,
    variables: { PROOFLOOP_CALLBACK_SECRET: CALLBACK_SECRET, PROOFLOOP_TRUSTED_HOSTS: new URL(url).host },
    attempts: [],
    status: 200,
    received: () => [
      ...new Map(receiver.attempts.filter(({ status }) => status < 300).map(({ id, body }) => [id, body])).values(),
    ],
    close,
  };
  return receiver;
}
