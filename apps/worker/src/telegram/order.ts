import type { Link } from "@proofloop/engine";
import { Problem, type User } from "@proofloop/engine/protocol";
import { bold } from "./html.ts";
import { report, type Said } from "./said.ts";
import type { Term } from "./term.ts";

/** One message from a paired account. */
export interface Order {
  term: Term;
  link: Link;
  /** With the trust that they have now. */
  user: User;
  /** What follows the command. */
  text: string;
  chat: Link["chats"][number];
  /** The task of the message that it replies to. */
  repliedTask: string | null;
  /** The same when an update is handled again after a crash. */
  key: string;
}

export type Command = (order: Order) => Promise<Said[]>;

export function reply(heading: string, text = "", taskId: string | null = null): Said[] {
  return report(bold(heading), text, { at: Date.now(), taskId });
}

export function requireText({ text }: Order, example: string): string {
  if (text === "") throw new Problem("invalid_input", `Write it after the command, as in: ${example}`);
  return text;
}
