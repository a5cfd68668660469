import { z } from "zod";
import { parseMarkup } from "./markup.ts";

const LIMITS = {
  chat: { count: 1, ms: 1000 },
  group: { count: 20, ms: 60_000 },
  all: { count: 30, ms: 1000 },
};

export class Refusal extends Error {
  constructor(
    readonly code: number,
    description: string,
    readonly parameters?: object,
  ) {
    super(description);
  }
}

export interface Sent {
  id: number;
  chat: number;
  /** As a person reads it. */
  text: string;
  buttons: { text: string; callback_data: string }[];
  at: number;
}

const Keyboard = z.object({
  inline_keyboard: z.array(z.array(z.object({ text: z.string().min(1), callback_data: z.string() }))),
});
const Address = z.object({ chat_id: z.coerce.number().int(), reply_markup: Keyboard.optional() });
const NewMessage = Address.extend({ text: z.string(), parse_mode: z.literal("HTML").optional() });

function buttonsIn({ reply_markup }: z.infer<typeof Address>): Sent["buttons"] {
  const buttons = reply_markup?.inline_keyboard.flat() ?? [];
  if (buttons.some(({ callback_data }) => callback_data === "" || Buffer.byteLength(callback_data) > 64))
    throw new Refusal(400, "Bad Request: BUTTON_DATA_INVALID");
  return buttons;
}

function textIn({ text: given, parse_mode }: z.infer<typeof NewMessage>): string {
  const parsed = parse_mode ? parseMarkup(given) : { text: given };
  if ("fault" in parsed) throw new Refusal(400, `Bad Request: can't parse entities: ${parsed.fault}`);
  if (!given.isWellFormed()) throw new Refusal(400, "Bad Request: strings must be encoded in UTF-8");
  if (parsed.text.trim() === "") throw new Refusal(400, "Bad Request: message text is empty");
  if (parsed.text.length > 4096) throw new Refusal(400, "Bad Request: message is too long");
  return parsed.text;
}

/** What the bot has written, and where it may. */
export class Chats {
  readonly sent: Sent[] = [];
  /** A bot can write only to those that have written to it. */
  readonly known = new Set<number>();
  readonly closed = new Set<number>();
  /** Forums whose general topic takes no message. */
  readonly hushed = new Set<number>();
  readonly migrated = new Map<number, number>();
  lastMessageId = 0;

  private requirePace(chat: number): void {
    const own = this.sent.filter((each) => each.chat === chat);
    const paces = [[LIMITS.all, this.sent] as const, [LIMITS.chat, own] as const];
    for (const [{ count, ms }, messages] of chat < 0 ? [...paces, [LIMITS.group, own] as const] : paces) {
      const wait = (messages.at(-count)?.at ?? 0) + ms - Date.now();
      const retry_after = Math.ceil(wait / 1000);
      if (wait > 0) throw new Refusal(429, `Too Many Requests: retry after ${retry_after}`, { retry_after });
    }
  }

  send(body: unknown): Sent {
    const message = NewMessage.parse(body);
    const chat = message.chat_id;
    const migrate_to_chat_id = this.migrated.get(chat);
    if (migrate_to_chat_id)
      throw new Refusal(400, "Bad Request: group chat was upgraded to a supergroup chat", { migrate_to_chat_id });
    if (this.closed.has(chat)) throw new Refusal(403, "Forbidden: bot was kicked from the chat");
    if (this.hushed.has(chat)) throw new Refusal(400, "Bad Request: TOPIC_CLOSED");
    if (!this.known.has(chat)) throw new Refusal(400, "Bad Request: chat not found");
    const [text, buttons] = [textIn(message), buttonsIn(message)];
    this.requirePace(chat);
    const sent = { id: ++this.lastMessageId, chat, text, buttons, at: Date.now() };
    this.sent.push(sent);
    return sent;
  }

  editButtons(body: unknown): Sent {
    const edit = Address.extend({ message_id: z.number() }).parse(body);
    const message = this.sent.find(({ id, chat }) => id === edit.message_id && chat === edit.chat_id);
    if (!message) throw new Refusal(400, "Bad Request: message to edit not found");
    const buttons = buttonsIn(edit);
    if (JSON.stringify(buttons) === JSON.stringify(message.buttons))
      throw new Refusal(400, "Bad Request: message is not modified");
    return Object.assign(message, { buttons });
  }
}
