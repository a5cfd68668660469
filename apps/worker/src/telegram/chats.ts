import type { Link } from "@proofloop/engine";
import { isOutage, Problem, Role } from "@proofloop/engine/protocol";
import type { Term } from "./term.ts";

const MOST_CHATS = 20;

export async function addChat({ installation }: Term, link: Link, chat: Link["chats"][number]): Promise<void> {
  const others = link.chats.filter(({ id }) => id !== chat.id);
  if (others.length >= MOST_CHATS)
    throw new Problem("conflict", `You have ${MOST_CHATS} chats, which is the most. Pair again to start afresh.`);
  await installation.store.telegram.links.change(link.user.id, { chats: [...others, chat] });
}

/** A group has become a supergroup with another id or, with null, has shut the bot out. Its notices then go to the private chat. */
export async function moveChat(
  { installation, engine }: Term,
  { owner, from, to }: { owner: string; from: string; to: string | null },
): Promise<void> {
  const { store, autopilot } = installation;
  const link = await store.telegram.links.find({ owner });
  if (!link) return;
  const successor = to ?? link.accountId;
  const chats = link.chats.flatMap((chat) => (chat.id !== from ? chat : to === null ? [] : { ...chat, id: to }));
  await store.telegram.links.change(owner, { chats, chat: link.chat === from ? successor : link.chat });
  await store.telegram.outbox.redirect(owner, from, successor);
  for (const id of await store.projects.ids(owner)) {
    const { agents } = (await autopilot.log.load(id)).settings;
    const moved = Role.options
      .filter((role) => agents[role]?.chat === from)
      .map((role) => [role, { ...agents[role], chat: to ?? undefined }]);
    if (moved.length === 0) continue;
    // Where the project refuses, its agents' notices go to the usual chat.
    await engine.projects
      .configure({ user: link.user, id }, { agents: { ...agents, ...Object.fromEntries(moved) } })
      .catch((error: unknown) => {
        if (isOutage(error)) throw error;
      });
  }
}
