import type { ToolContext, ToolOutcome } from "../ports/tools.ts";
import { messageOf, type ToolInput } from "../protocol/index.ts";
import { failure, success } from "./results.ts";

const PAGE_CHARACTERS = 20_000;

/** Of a request that got no answer, `fetch` itself says only that it failed. */
function causeOf(error: unknown, { signal }: ToolContext): string {
  signal.throwIfAborted();
  return messageOf(error instanceof Error ? (error.cause ?? error) : error);
}

export async function webSearch({ query }: ToolInput<"web_search">, context: ToolContext): Promise<ToolOutcome> {
  const { web, note, signal } = context;
  if (!web.search) return failure(context, "web_no_search");
  return web.search(query, signal).then(
    (hits) => success(note("web_hits", { hits })),
    (error: unknown) => failure(context, "web_failed", { cause: causeOf(error, context) }),
  );
}

export async function webRead({ url, offset = 0 }: ToolInput<"web_read">, context: ToolContext): Promise<ToolOutcome> {
  const page = await context.web.read(url, context.signal).catch((error: unknown) => causeOf(error, context));
  if (typeof page === "string") return failure(context, "web_failed", { cause: page });
  const end = offset + Math.min(PAGE_CHARACTERS, context.resultCharacters);
  const shown = { url: page.url, text: page.text.slice(offset, end), next: end < page.text.length ? end : null };
  const blob = await context.keep(page.text);
  const events = [...new Set([url, page.url])].map((each) => ({ type: "page_read", url: each, blob }) as const);
  return { ...success(context.note("web_page", shown)), events };
}
