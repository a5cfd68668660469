import { setTimeout } from "node:timers/promises";
import type { QueuedNotice } from "@proofloop/engine";
import { GrammyError } from "grammy/web";
import { LRUCache } from "lru-cache";
import { moveChat } from "./chats.ts";
import { compose, type Message } from "./compose.ts";
import { CHATTER_MS } from "./said.ts";
import { apiSignal, type Term } from "./term.ts";

/** Telegram takes about one message a second in a chat, 20 a minute in a group, and 30 a second in all. */
const GAP_MS = { chat: 1100, group: 3100, all: 40 };
const QUEUE_READ = 2000;
const LONGEST_BACK_OFF_MS = 30_000;
const WHILE_BLOCKED_MS = 5 * 60_000;
const KEPT_MS = 30 * 24 * 3600_000;

const isGroup = (chat: string): boolean => chat.startsWith("-");

function isStale({ isChatter, at }: QueuedNotice): boolean {
  return Date.now() - at > (isChatter ? CHATTER_MS : KEPT_MS);
}

/** Sends the queue within Telegram's limits. A notice leaves the queue only once Telegram has taken it. */
export function createSender(term: Term): { round(): Promise<void>; settled(): Promise<unknown> } {
  const { api, installation, signal } = term;
  const { outbox, links } = installation.store.telegram;
  const paces = new LRUCache<string, { quietUntil: number; failures: number }>({ max: 10_000 });
  const underWay = new Map<string, Promise<void>>();

  /** How long to leave the chat alone after a failure. */
  async function recover(error: unknown, chat: string, { covers }: Message): Promise<number> {
    const refusal = error instanceof GrammyError ? error : null;
    const { retry_after, migrate_to_chat_id } = refusal?.parameters ?? {};
    if (retry_after !== undefined) return retry_after * 1000;
    const isLost = refusal?.error_code === 403 || /chat not found|not enough rights/i.test(refusal?.description ?? "");
    const owners = new Set(covers.map((notice) => notice.owner));
    if (migrate_to_chat_id !== undefined || (isLost && isGroup(chat))) {
      for (const owner of owners)
        await moveChat(term, { owner, from: chat, to: migrate_to_chat_id?.toString() ?? null });
      return 0;
    }
    if (isLost) return WHILE_BLOCKED_MS;
    if (refusal?.error_code !== 400) {
      await term.report("speak", error);
      return Math.min(1000 * 2 ** (paces.get(chat)?.failures ?? 0), LONGEST_BACK_OFF_MS);
    }
    // A group has many more ways to refuse, such as a closed topic, and their words are not documented.
    if (isGroup(chat)) {
      installation.logger.info("A group refused a message, which goes to the private chat", {
        chat,
        cause: refusal.description,
      });
      for (const owner of owners) {
        const link = await links.find({ owner });
        if (link) await outbox.redirect(owner, chat, link.accountId);
      }
      return 0;
    }
    // It would be refused again for ever, and all behind it would wait.
    installation.logger.fault(error, "A message for Telegram");
    await outbox.finish(covers, null);
    return 0;
  }

  async function sendNext(chat: string): Promise<void> {
    const queue = await outbox.unsent(chat, QUEUE_READ);
    if (queue.some(isStale)) await outbox.finish(queue.filter(isStale), null);
    const [first, ...rest] = queue.filter((notice) => !isStale(notice));
    if (!first) return;
    const message = compose([first, ...rest]);
    const { html, buttons, taskId, covers } = message;
    const keys = buttons.map(({ text, data }) => ({ text, callback_data: data }));
    const options = {
      parse_mode: "HTML",
      link_preview_options: { is_disabled: true },
      disable_notification: first.isChatter,
      ...(keys.length > 0 && { reply_markup: { inline_keyboard: [keys] } }),
    } as const;
    const gap = isGroup(chat) ? GAP_MS.group : GAP_MS.chat;
    const outcome = await api
      .sendMessage(chat, html, options, apiSignal(signal))
      .catch((error: unknown) => ({ error }));
    if ("error" in outcome) {
      const wait = signal.aborted ? 0 : await recover(outcome.error, chat, message);
      paces.set(chat, { quietUntil: Date.now() + Math.max(wait, gap), failures: (paces.get(chat)?.failures ?? 0) + 1 });
      return;
    }
    paces.set(chat, { quietUntil: Date.now() + gap, failures: 0 });
    await outbox.finish(covers, taskId === null ? null : { messageId: outcome.message_id, taskId });
    await term.report("speak", null);
  }

  return {
    async round() {
      for (const chat of await outbox.chats()) {
        // The worker before this one may have sent to it a moment ago.
        const quietUntil = paces.get(chat)?.quietUntil ?? term.since + (isGroup(chat) ? GAP_MS.group : GAP_MS.chat);
        if (underWay.has(chat) || quietUntil > Date.now() || signal.aborted) continue;
        underWay.set(
          chat,
          sendNext(chat)
            .catch(term.onFault)
            .finally(() => underWay.delete(chat)),
        );
        await setTimeout(GAP_MS.all);
      }
    },
    settled: () => Promise.all(underWay.values()),
  };
}
