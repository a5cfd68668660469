import type { Link, Notice } from "@proofloop/engine";
import type { ProjectState } from "@proofloop/engine/core";
import { type Actor, Verbosity } from "@proofloop/engine/protocol";
import { pieces } from "./html.ts";

/** After this long, chatter is no news. */
export const CHATTER_MS = 10 * 60_000;

/** What to tell, before it is known where. `quiet` ones are kept until Telegram has them, and the rest is chatter. */
export interface Said {
  level: Verbosity;
  html: string;
  at: number;
  buttons?: Notice["buttons"];
  taskId?: string | null;
}

/** Something that must arrive, however long it is. Only its last piece has the buttons. */
export function report(heading: string, text: string, { buttons, ...rest }: Omit<Said, "level" | "html">): Said[] {
  const all = pieces(heading, text);
  return all.map((html, place) => ({ ...rest, level: "quiet", html, ...(place === all.length - 1 && { buttons }) }));
}

export function isWanted(link: Link, { level, at }: Said): boolean {
  const isChosen = Verbosity.options.indexOf(level) <= Verbosity.options.indexOf(link.verbosity);
  return isChosen && at >= link.pairedAt && (level === "quiet" || Date.now() - at < CHATTER_MS);
}

export function addressed(link: Link, chat: string, { level, html, at, buttons = [], taskId = null }: Said): Notice {
  return { owner: link.user.id, chat, html, buttons, taskId, isChatter: level !== "quiet", at };
}

/** An agent's own chat counts only while it is one of the user's. */
export function chatOf(link: Link, project: ProjectState | null, actor: Actor | undefined): string {
  const own = actor && actor !== "person" ? project?.settings.agents[actor]?.chat : undefined;
  return link.chats.find(({ id }) => id === own)?.id ?? link.chat;
}
