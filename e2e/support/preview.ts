import { once } from "node:events";
import { type IncomingHttpHeaders, type IncomingMessage, request } from "node:http";
import { buffer } from "node:stream/consumers";

/** Node, unlike a browser, does not know that the names under localhost are this machine's. */
export async function askPreview(
  url: string,
  headers: Record<string, string> = {},
  body?: Buffer,
): Promise<{ status?: number; headers: IncomingHttpHeaders; body: Buffer }> {
  const { host, port, pathname, search } = new URL(url);
  const options = { host: "127.0.0.1", port, path: pathname + search, headers: { host, ...headers } };
  const [answer]: IncomingMessage[] = await once(
    request({ ...options, method: body ? "POST" : "GET" }).end(body),
    "response",
  );
  if (!answer) throw new Error(`${url} gave no answer.`);
  return { status: answer.statusCode, headers: answer.headers, body: await buffer(answer) };
}
