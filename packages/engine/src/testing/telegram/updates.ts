import { setTimeout } from "node:timers/promises";
import { z } from "zod";
import { Refusal } from "./chats.ts";

export type Update = { update_id: number } & Record<string, unknown>;

export const OTHER_POLLER = "Conflict: terminated by other getUpdates request";
const REDELIVERY_MS = 200;

const Poll = z.object({ offset: z.number().int().optional(), timeout: z.number().int().min(0).default(0) });
/** Telegram also wants HTTPS, which no loopback server has. */
const Webhook = z.object({ url: z.url(), secret_token: z.string().regex(/^[\w-]{1,256}$/) });

/** What people have done, until the bot has confirmed it. */
export class Updates {
  webhook: z.infer<typeof Webhook> | null = null;
  private waiting: Update[] = [];
  /** Given out again, though they were confirmed. */
  private repeats: Update[] = [];
  private wake: ((why: "news" | "ousted") => void) | null = null;

  async poll(body: unknown, hasLeft: AbortSignal): Promise<Update[]> {
    const { offset = 0, timeout } = Poll.parse(body);
    if (this.webhook) throw new Refusal(409, "Conflict: can't use getUpdates method while webhook is active");
    this.wake?.("ousted");
    this.waiting = this.waiting.filter(({ update_id }) => update_id >= offset);
    if (this.waiting.length + this.repeats.length === 0) {
      const woken = new Promise((resolve) => {
        this.wake = resolve;
      });
      const over = setTimeout(timeout * 1000, "over", { signal: hasLeft, ref: false }).catch(() => "left");
      const why = await Promise.race([woken, over]);
      if (why === "ousted") throw new Refusal(409, OTHER_POLLER);
      if (why === "left") return [];
    }
    return [...this.repeats.splice(0), ...this.waiting];
  }

  setWebhook(body: unknown): void {
    this.webhook = Webhook.parse(body);
    for (const update of this.waiting.splice(0)) this.add(update);
  }

  private async deliver(update: Update): Promise<void> {
    for (; this.webhook; await setTimeout(REDELIVERY_MS)) {
      const { url, secret_token } = this.webhook;
      const headers = { "content-type": "application/json", "x-telegram-bot-api-secret-token": secret_token };
      const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(update) }).catch(() => null);
      if (response?.ok) return;
    }
  }

  add(update: Update, { isRepeat = false } = {}): Update {
    if (this.webhook) void this.deliver(update);
    else (isRepeat ? this.repeats : this.waiting).push(update);
    this.wake?.("news");
    return update;
  }
}
