import { createOutbound } from "@proofloop/engine";
import { messageOf } from "@proofloop/engine/protocol";
import { type ApiClientOptions, Bot, GrammyError, HttpError } from "grammy/web";
import { fetch, type RequestInit } from "undici";
import type { BotSettings } from "./term.ts";

export const POLL_SECONDS = 25;
const ANSWER_SECONDS = POLL_SECONDS + 15;

/**
 * Its requests go the way of the server's others, so the machine's proxy settings hold. It is grammY's web build,
 * since the one for Node brings a `fetch` and signals of its own.
 */
export function createBot({ token, url }: BotSettings): Bot {
  const outbound = createOutbound({ maxResponseSize: 16 * 1024 ** 2 });
  async function send(address: string, { method, headers, body, signal }: RequestInit): Promise<unknown> {
    const dispatcher = await outbound(new URL(url), {});
    return fetch(address, { method, headers, body, dispatcher, signal, redirect: "error" });
  }
  return new Bot(token, {
    client: { apiRoot: url, timeoutSeconds: ANSWER_SECONDS, fetch: send as unknown as ApiClientOptions["fetch"] },
  });
}

/** Never quotes the URL, which holds the token. */
export function troubleOf(error: unknown): string {
  if (error instanceof HttpError)
    return "Telegram can't be reached. Check the workers' network and PROOFLOOP_TELEGRAM_URL.";
  if (!(error instanceof GrammyError)) return messageOf(error);
  if (error.error_code === 401 || error.error_code === 404)
    return "Telegram does not know the token. Check PROOFLOOP_TELEGRAM_TOKEN.";
  if (error.error_code === 409)
    return "Another program is listening with this bot's token. Stop it, or give each server a bot of its own.";
  return `Telegram answered ${error.error_code}: ${error.description.slice(0, 300)}`;
}
