import type { AddressPolicy } from "../policy/addresses.ts";
import type { Web } from "../ports/web.ts";
import { createOutbound } from "../support/outbound.ts";
import { withTimeLimit } from "../support/time-limit.ts";
import { readPage } from "./page.ts";
import { type SearchService, search } from "./search.ts";

export { SearchApi, type SearchService } from "./search.ts";

const ANSWER_MS = 30_000;
const MOST_BYTES = 5 * 1024 * 1024;

export function createWeb(service: SearchService | null, addresses: AddressPolicy): Web {
  const outbound = createOutbound({ maxResponseSize: MOST_BYTES });
  const limited = (signal: AbortSignal): AbortSignal => withTimeLimit(signal, ANSWER_MS);
  return {
    search:
      service &&
      (async (query, signal) =>
        search(service, query, { signal: limited(signal), dispatcher: await outbound(new URL(service.url), {}) })),
    read: (url, signal) =>
      readPage(url, limited(signal), (next) => outbound(next, { publicOnly: !addresses.isTrusted(next) })),
  };
}
