import type { PairingCode, TelegramChange, TelegramStatus, TelegramUpdate, User } from "../protocol/index.ts";

/** A user's pairing with the server's Telegram bot. */
export interface Telegram {
  status(user: User): Promise<TelegramStatus>;
  /** Whoever sends it to the bot first acts as this user. It replaces an earlier code. */
  issueCode(user: User): Promise<PairingCode>;
  configure(user: User, change: TelegramChange): Promise<TelegramStatus>;
  unpair(user: User): Promise<void>;
  /** Keeps an update from the webhook for the worker that runs the bot. The caller has checked who sent it. */
  receive(update: TelegramUpdate): Promise<void>;
}
