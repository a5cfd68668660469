import { setTimeout } from "node:timers/promises";
import { TelegramUpdate } from "@proofloop/engine/protocol";
import type { UserFromGetMe } from "grammy/types";
import { GrammyError } from "grammy/web";
import { z } from "zod";
import { POLL_SECONDS } from "./client.ts";
import { MENU } from "./menu.ts";
import { apiSignal, type Term } from "./term.ts";

const allowed_updates = ["message", "callback_query"] as const;
const LONGEST_BACK_OFF_MS = 15_000;
/** In case a gateway answers a poll at once, and not when there is something to say. */
const AFTER_EMPTY_POLL_MS = 200;

interface Listener {
  onKnown(me: UserFromGetMe): void;
  onUpdates(): void;
}

/** Has updates put into the inbox until the term ends, and keeps trying whatever Telegram answers. */
export async function listen(term: Term, { onKnown, onUpdates }: Listener): Promise<void> {
  const { api, signal, settings, installation } = term;
  const stop = apiSignal(signal);
  let [offset, failures]: [number | undefined, number] = [undefined, 0];

  async function poll(timeout: number): Promise<void> {
    const updates = z.array(TelegramUpdate).parse(await api.getUpdates({ offset, timeout, allowed_updates }, stop));
    // Stored first, since the next poll tells Telegram to forget them.
    if (updates.length > 0) await installation.store.telegram.inbox.receive(updates, Date.now()).then(onUpdates);
    else if (timeout > 0) await setTimeout(AFTER_EMPTY_POLL_MS, undefined, { signal });
    offset = updates.length > 0 ? Math.max(...updates.map(({ update_id }) => update_id)) + 1 : undefined;
  }

  async function connect(): Promise<void> {
    onKnown(await api.getMe(stop));
    // The menu is a convenience, and the commands work without it.
    if (failures === 0) await api.setMyCommands(MENU, {}, stop).catch(() => {});
    const { webhook, webhookSecret: secret_token } = settings;
    if (webhook) await api.setWebhook(`${webhook}/api/telegram/webhook`, { secret_token, allowed_updates }, stop);
    else await api.deleteWebhook({}, stop).then(() => poll(0));
    failures = 0;
    await term.report("hear", null);
  }

  while (!signal.aborted) {
    try {
      await connect();
      if (settings.webhook) return;
      for (;;) await poll(POLL_SECONDS);
    } catch (error) {
      if (signal.aborted) return;
      await term.report("hear", error).catch(term.onFault);
      const asked = error instanceof GrammyError ? error.parameters.retry_after : undefined;
      await setTimeout(asked ? asked * 1000 : Math.min(500 * 2 ** failures++, LONGEST_BACK_OFF_MS), undefined, {
        signal,
      }).catch(() => {});
    }
  }
}
