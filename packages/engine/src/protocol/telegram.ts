import { z } from "zod";
import { ChatId } from "./project-settings.ts";
import { Line } from "./requests.ts";

/** In rising order: decisions, errors and reports; changes of state too; file edits too; every tool call. */
export const Verbosity = z.enum(["quiet", "normal", "edits", "all"]);
export type Verbosity = z.infer<typeof Verbosity>;

const Choices = z.object({
  verbosity: Verbosity,
  repo: Line.nullable().describe("Where a message starts a task. Null for an empty workspace."),
  projectId: Line.max(64).nullable().describe("The project that commands mean. Default: your newest."),
});

export const TelegramChange = Choices.partial();
export type TelegramChange = z.infer<typeof TelegramChange>;

export const Pairing = Choices.extend({
  account: z.string().describe("The name of the Telegram account."),
  chat: ChatId.describe("Where notices go, unless their agent has a chat of its own."),
  chats: z.array(z.object({ id: ChatId, title: z.string() })).describe("The private chat, and the groups you added."),
  pairedAt: z.number(),
});
export type Pairing = z.infer<typeof Pairing>;

export const BotStatus = z.object({
  username: z.string().nullable(),
  trouble: z.string().nullable().describe("Why the bot can't hear or speak just now."),
});
export type BotStatus = z.infer<typeof BotStatus>;

export const TelegramStatus = z.object({
  bot: BotStatus.nullable().describe("Null when no worker runs a bot."),
  pairing: Pairing.nullable(),
});
export type TelegramStatus = z.infer<typeof TelegramStatus>;

export const PairingCode = z.object({ code: z.string(), link: z.string().nullable(), expiresAt: z.number() });
export type PairingCode = z.infer<typeof PairingCode>;

/** The rest of an update is Telegram's to shape, and grammY's to read. */
export const TelegramUpdate = z.looseObject({ update_id: z.number().int().min(0) });
export type TelegramUpdate = z.infer<typeof TelegramUpdate>;
