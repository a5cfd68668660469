import { type Dispatcher, fetch } from "undici";
import { HttpUrl } from "../protocol/index.ts";

const MOST_REDIRECTS = 5;
const MOST_DEPTH = 200;
/** After unpacking, which the limit on bytes received does not see. */
const MOST_CHARACTERS = 5 * 1024 * 1024;
const LEFT_OUT = ["img", "nav", "svg", "form"];
const HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"];

async function plainText(html: string, address: URL): Promise<string> {
  const { convert } = await import("html-to-text");
  const pathRewrite = (path: string): string => (URL.canParse(path, address.href) ? new URL(path, address).href : path);
  return convert(html, {
    wordwrap: false,
    limits: { maxDepth: MOST_DEPTH },
    selectors: [
      ...LEFT_OUT.map((selector) => ({ selector, format: "skip" })),
      ...HEADINGS.map((selector) => ({ selector, options: { uppercase: false } })),
      { selector: "a", options: { pathRewrite, hideLinkHrefIfSameAsText: true } },
    ],
  });
}

async function startOf(body: AsyncIterable<Uint8Array> | null): Promise<string> {
  const decoder = new TextDecoder();
  let text = "";
  for await (const piece of body ?? []) {
    text += decoder.decode(piece, { stream: true });
    if (text.length > MOST_CHARACTERS) break;
  }
  return text;
}

/** Each redirect is judged like the first address, since a public page may lead to a private one. */
export async function readPage(
  url: string,
  signal: AbortSignal,
  dispatcherFor: (address: URL) => Promise<Dispatcher>,
): Promise<{ url: string; text: string }> {
  for (let [next, redirects] = [url, 0]; redirects <= MOST_REDIRECTS; redirects++) {
    if (!HttpUrl.safeParse(next).success) throw new Error("Only http and https URLs can be read.");
    const address = new URL(next);
    const dispatcher = await dispatcherFor(address);
    const response = await fetch(address, {
      dispatcher,
      signal,
      redirect: "manual",
      headers: { "user-agent": "Proofloop" },
    });
    const [location, type] = [response.headers.get("location"), response.headers.get("content-type") ?? "text/plain"];
    if (response.ok && /^text\/|json|xml/i.test(type)) {
      const text = await startOf(response.body);
      return { url: address.href, text: /html/i.test(type) ? await plainText(text, address) : text };
    }
    await response.body?.cancel();
    if (response.ok) throw new Error(`It is ${type}, and only text can be read.`);
    if (!location) throw new Error(`It answered ${response.status}.`);
    next = new URL(location, address).href;
  }
  throw new Error(`It redirects more than ${MOST_REDIRECTS} times.`);
}
