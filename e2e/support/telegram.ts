import type { Sent, TelegramStandIn } from "@proofloop/engine/testing/telegram/index.ts";
import { vi } from "vitest";
import type { Client } from "./client.ts";

const PATIENCE = { timeout: 60_000, interval: 50 };

/** One Telegram account's view of its chats with the bot. */
export interface Phone {
  account: number;
  /** Gives the first message with such a text that has not been read yet. */
  read(text: string | RegExp, chat?: number): Promise<Sent>;
  say(text: string, place?: Parameters<TelegramStandIn["say"]>[2]): ReturnType<TelegramStandIn["say"]>;
}

export function phoneOf(telegram: TelegramStandIn, account: number): Phone {
  const read = new Set(telegram.chats.sent);
  return {
    account,
    say: (text, place) => telegram.say(account, text, place),
    read: (wanted, chat = account) =>
      vi.waitFor(() => {
        const unread = telegram.chats.sent.filter((sent) => sent.chat === chat && !read.has(sent));
        const found = unread.find(({ text }) =>
          typeof wanted === "string" ? text.includes(wanted) : wanted.test(text),
        );
        if (!found) throw new Error(`No message says ${wanted}:\n${unread.map(({ text }) => text).join("\n--\n")}`);
        read.add(found);
        return found;
      }, PATIENCE),
  };
}

export async function pairPhone(client: Client, telegram: TelegramStandIn, account: number): Promise<Phone> {
  const phone = phoneOf(telegram, account);
  const code = await vi.waitUntil(async () => (await client.call("POST /telegram/code")).code, PATIENCE);
  phone.say(`/start ${code}`);
  await phone.read("is paired");
  return phone;
}
