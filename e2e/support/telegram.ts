import { setTimeout } from "node:timers/promises";
import type { Sent, TelegramStandIn } from "@proofloop/engine/testing/telegram/index.ts";
import type { Client } from "./client.ts";

const [PATIENCE_MS, POLL_MS] = [60_000, 50];

/** One Telegram account's view of its chats with the bot. */
export interface Phone {
  /** Gives the first message with such a text that has not been read yet. */
  read(text: string, chat?: number): Promise<Sent>;
  say(text: string, place?: Parameters<TelegramStandIn["say"]>[2]): ReturnType<TelegramStandIn["say"]>;
}

/** Benchmarks use it too, where Vitest's own does not run. */
async function waitFor<Found>(find: () => Promise<Found | undefined>, complaint: () => string): Promise<Found> {
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; await setTimeout(POLL_MS)) {
    const found = await find();
    if (found) return found;
  }
  throw new Error(complaint());
}

export function phoneOf(telegram: TelegramStandIn, account: number): Phone {
  const read = new Set(telegram.chats.sent);
  return {
    say: (text, place) => telegram.say(account, text, place),
    async read(wanted, chat = account) {
      const unread = (): Sent[] => telegram.chats.sent.filter((sent) => sent.chat === chat && !read.has(sent));
      const found = await waitFor(
        async () => unread().find(({ text }) => text.includes(wanted)),
        () => `No message says ${wanted}: ${JSON.stringify(unread().slice(-5))}`,
      );
      read.add(found);
      return found;
    },
  };
}

export async function pairPhone(client: Client, telegram: TelegramStandIn, account: number): Promise<Phone> {
  const phone = phoneOf(telegram, account);
  const code = await waitFor(
    async () => (await client.call("POST /telegram/code")).code,
    () => "The server runs no bot.",
  );
  phone.say(`/start ${code}`);
  await phone.read("is paired");
  return phone;
}
