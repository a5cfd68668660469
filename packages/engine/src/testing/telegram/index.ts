import { createServer, type IncomingMessage } from "node:http";
import { text as readText } from "node:stream/consumers";
import { z } from "zod";
import { onLoopback } from "../loopback.ts";
import { Chats, Refusal, type Sent } from "./chats.ts";
import { OTHER_POLLER, type Update, Updates } from "./updates.ts";

export type { Sent } from "./chats.ts";

export const BOT_TOKEN = "7000000001:made-up-token_0123456789abcdefABCDEF";
const BOT = { id: 7000000001, is_bot: true, first_name: "Proofloop", username: "proofloop_test_bot" };

const Commands = z.object({
  commands: z.array(
    z.object({ command: z.string().regex(/^[a-z0-9_]{1,32}$/), description: z.string().min(1).max(256) }),
  ),
});
const Answer = z.object({ callback_query_id: z.string(), text: z.string().max(200).optional() });

/** A strict Bot API on loopback. People are their ids, and a negative chat is a group. */
export interface TelegramStandIn {
  url: string;
  /** The settings that point the product at it. */
  variables: Record<string, string>;
  chats: Pick<Chats, "sent" | "known" | "closed" | "hushed" | "migrated">;
  /** What it has refused that a careful bot would not have sent. */
  rejections: string[];
  /** The answer to each press of a button, in order. */
  answers: (string | null)[];
  /** `down` answers 502 to everything, and `conflict` 409 to every poll. */
  trouble: "down" | "conflict" | null;
  say(from: number, text: string, place?: { chat?: number; replyTo?: Sent }): Update;
  press(from: number, message: Sent, button: Sent["buttons"][number]): Update;
  /** Makes a group a supergroup, and tells the bot. */
  upgrade(from: number, group: number, supergroup: number): void;
  repeat(update: Update): void;
  /** What the bot has asked to be sent with each update. */
  webhookSecret(): string | undefined;
  close(): Promise<void>;
}

const personOf = (id: number): object => ({ id, is_bot: false, first_name: `Account ${id}`, username: `account${id}` });
const chatOf = (id: number): object =>
  id < 0 ? { id, type: "group", title: `Group ${-id}` } : { id, type: "private" };

function messageOf({ id, chat, text, at }: Sent): object {
  return { message_id: id, from: BOT, chat: chatOf(chat), date: Math.floor(at / 1000), text };
}

export async function startTelegram(): Promise<TelegramStandIn> {
  const [chats, updates] = [new Chats(), new Updates()];
  const unanswered = new Set<string>();
  let lastUpdateId = 900_000_000;

  const methods: Record<string, (body: unknown, hasLeft: AbortSignal) => unknown> = {
    getMe: () => BOT,
    setMyCommands: (body) => Boolean(Commands.parse(body)),
    setWebhook: (body) => updates.setWebhook(body),
    deleteWebhook: () => void Object.assign(updates, { webhook: null }),
    getUpdates: (body, hasLeft) => updates.poll(body, hasLeft),
    sendMessage: (body) => messageOf(chats.send(body)),
    editMessageReplyMarkup: (body) => messageOf(chats.editButtons(body)),
    answerCallbackQuery(body) {
      const { callback_query_id, text = null } = Answer.parse(body);
      if (!unanswered.delete(callback_query_id)) throw new Refusal(400, "Bad Request: query ID is invalid");
      standIn.answers.push(text);
    },
  };

  async function answer(request: IncomingMessage, hasLeft: AbortSignal): Promise<{ status: number; body: object }> {
    const [, token, name = ""] = /^\/bot([^/]+)\/(\w+)$/.exec(request.url ?? "") ?? [];
    const refusal = ({ code, message, parameters }: Refusal): { status: number; body: object } => ({
      status: code,
      body: { ok: false, error_code: code, description: message, parameters },
    });
    const body = await readText(request);
    if (standIn.trouble === "down") return refusal(new Refusal(502, "Bad Gateway"));
    if (standIn.trouble === "conflict" && name === "getUpdates") return refusal(new Refusal(409, OTHER_POLLER));
    if (token !== BOT_TOKEN) return refusal(new Refusal(401, "Unauthorized"));
    try {
      const method = methods[name];
      if (!method) throw new Refusal(404, "Not Found");
      return { status: 200, body: { ok: true, result: (await method(JSON.parse(body || "{}"), hasLeft)) ?? true } };
    } catch (error) {
      const refused = error instanceof Refusal ? error : new Refusal(400, `Bad Request: ${error}`);
      standIn.rejections.push(`${name}: ${refused.message}`);
      return refusal(refused);
    }
  }

  const server = createServer((request, response) => {
    const left = new AbortController();
    response.once("close", () => left.abort());
    answer(request, left.signal).then(
      ({ status, body }) =>
        response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body)),
      () => response.destroy(),
    );
  });
  const { url, close } = await onLoopback(server);

  const standIn: TelegramStandIn = {
    url,
    variables: { PROOFLOOP_TELEGRAM_URL: url, PROOFLOOP_TELEGRAM_TOKEN: BOT_TOKEN },
    chats,
    rejections: [],
    answers: [],
    trouble: null,
    say(from, text, { replyTo, chat = replyTo?.chat ?? from } = {}) {
      chats.known.add(chat);
      const command = /^\/\w+(@\w+)?/.exec(text)?.[0];
      const message = {
        ...messageOf({ id: ++chats.lastMessageId, chat, text, buttons: [], at: Date.now() }),
        from: personOf(from),
        entities: command && [{ type: "bot_command", offset: 0, length: command.length }],
        reply_to_message: replyTo && messageOf(replyTo),
      };
      return updates.add({ update_id: ++lastUpdateId, message });
    },
    press(from, message, { callback_data: data }) {
      const id = String(++lastUpdateId);
      unanswered.add(id);
      const callback_query = { id, from: personOf(from), message: messageOf(message), chat_instance: "1", data };
      return updates.add({ update_id: lastUpdateId, callback_query });
    },
    upgrade(from, group, migrate_to_chat_id) {
      chats.migrated.set(group, migrate_to_chat_id);
      chats.known.add(migrate_to_chat_id);
      const about = { message_id: ++chats.lastMessageId, chat: chatOf(group), date: Math.floor(Date.now() / 1000) };
      updates.add({ update_id: ++lastUpdateId, message: { ...about, from: personOf(from), migrate_to_chat_id } });
    },
    repeat: (update) => void updates.add(update, { isRepeat: true }),
    webhookSecret: () => updates.webhook?.secret_token,
    async close() {
      updates.webhook = null;
      await close();
    },
  };
  return standIn;
}
