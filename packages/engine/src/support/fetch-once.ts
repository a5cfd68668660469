import { type Dispatcher, request } from "undici";

const WITHOUT_BODY = [204, 205, 304];

/**
 * Unlike `fetch`, this makes no copies of a long body, and gives a redirect back as it is: following one would hand
 * the key and the body to another address.
 */
export async function fetchOnce(url: URL, init: RequestInit, dispatcher: Dispatcher): Promise<Response> {
  const { statusCode, headers, body } = await request(url, {
    method: init.method,
    headers: { "user-agent": "proofloop", ...Object.fromEntries(new Headers(init.headers)) },
    body: typeof init.body === "string" ? init.body : null,
    signal: init.signal,
    dispatcher,
  });
  // Its reader still gets the error. Without a listener, one that came before the first read would end the process.
  body.on("error", () => {});
  return new Response(WITHOUT_BODY.includes(statusCode) ? null : body, {
    status: statusCode,
    headers: Object.entries(headers).map(([name, value]) => [name, String(value)]),
  });
}
