import type { Pairing, TelegramUpdate, User } from "../protocol/index.ts";

/** A user's Telegram account. */
export interface Link extends Pairing {
  user: User;
  accountId: string;
}

export interface Notice {
  owner: string;
  chat: string;
  /** In Telegram's HTML, and short enough for one message. */
  html: string;
  buttons: { text: string; data: string }[];
  /** The task that a reply to it steers. */
  taskId: string | null;
  /** Chatter may be merged, cut short and dropped. Any other notice is kept until Telegram has it. */
  isChatter: boolean;
  at: number;
}

export type QueuedNotice = Notice & { position: number };

/** A task's or a project's log, of which Telegram has been told up to `toldSeq`. */
export interface Untold {
  kind: "run" | "project";
  id: string;
  owner: string;
  toldSeq: number;
}

interface Links {
  /** Replaces the user's earlier code. Only its hash is kept. */
  issueCode(user: User, code: string, expiresAt: number): Promise<void>;
  /** Uses the code up. */
  redeem(code: string, now: number): Promise<User | null>;
  find(by: { owner: string } | { accountId: string }): Promise<Link | null>;
  /** The users who have added this chat. */
  ownersOf(chat: string): Promise<string[]>;
  /** Replaces any link of that user or of that account. */
  create(link: Link): Promise<void>;
  /** Does nothing once the link is gone. */
  change(owner: string, change: Partial<Pairing>): Promise<void>;
  /** With what has not been sent to it. */
  remove(owner: string): Promise<void>;
}

interface Inbox {
  /** Passes over those that it has had, since Telegram repeats them after a crash. */
  receive(updates: TelegramUpdate[], now: number): Promise<void>;
  unhandled(limit: number): Promise<TelegramUpdate[]>;
  /** Forgets its text, and keeps its id. */
  handled(update: TelegramUpdate): Promise<void>;
}

interface Outbox {
  /** The logs of paired users that have moved. The others' count as told. */
  untold(limit: number): Promise<Untold[]>;
  /** Moves a log's mark and queues its notices in one step. Does nothing if the mark has moved meanwhile. */
  tell(untold: Untold, toSeq: number, notices: Notice[]): Promise<void>;
  post(notices: Notice[]): Promise<void>;
  /** Those that have something to send. */
  chats(): Promise<string[]>;
  /** The oldest first. */
  unsent(chat: string, limit: number): Promise<QueuedNotice[]>;
  /** Takes them out of the queue. With `sent`, a reply to that message can be traced to its task. */
  finish(notices: QueuedNotice[], sent: { messageId: number; taskId: string } | null): Promise<void>;
  taskOf(chat: string, messageId: number): Promise<string | null>;
  /** Sends what a user has queued for one chat to another. */
  redirect(owner: string, from: string, to: string): Promise<void>;
}

export interface TelegramStore {
  links: Links;
  inbox: Inbox;
  outbox: Outbox;
  /** True while this holder is the one worker that speaks for the bot. With 0, it stands down. */
  lead(holder: string, durationMs: number): Promise<boolean>;
  isLed(): Promise<boolean>;
  /** Forgets the ids of updates and of messages from before these times. */
  prune(before: { updates: number; messages: number }): Promise<void>;
}
