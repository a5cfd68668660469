import type { Memory } from "../api/memory.ts";
import { redactText } from "../keys/redaction.ts";
import { MOST_NOTES, MOST_OWN_NOTES_OF_USER } from "../memory/limits.ts";
import { repositoryKey } from "../memory/repository-key.ts";
import { Problem, type User } from "../protocol/index.ts";
import { type Installation, isId, requireTrust } from "./installation.ts";

function noSuchNote(): never {
  throw new Problem("not_found", "There is no note with that id. GET /api/memory lists yours.");
}

export function createMemory({ store: { memory }, keychain }: Installation): Memory {
  async function withoutKeys(user: User, text: string): Promise<string> {
    return redactText(text, await keychain.allKeysWith(user.id));
  }

  async function requireRoom(user: User, repo: string): Promise<void> {
    const full = (most: number, where: string): Problem =>
      new Problem("conflict", `You have ${most} notes of your own ${where}, which is the most. Delete one first.`);
    if ((await memory.countOwn(user.id, repo)) >= MOST_NOTES.own) throw full(MOST_NOTES.own, "on this repository");
    if ((await memory.countOwn(user.id)) >= MOST_OWN_NOTES_OF_USER) throw full(MOST_OWN_NOTES_OF_USER, "in all");
  }

  return {
    notes: async (user, query) => memory.list(user.id, { ...query, repo: query.repo && repositoryKey(query.repo) }),
    repositories: (user) => memory.repositories(user.id),

    async add(user, form) {
      requireTrust(user, "builder", "write a note");
      const repo = repositoryKey(await withoutKeys(user, form.repo));
      await requireRoom(user, repo);
      return memory.add(user.id, { repo, text: await withoutKeys(user, form.text) });
    },

    async edit(user, id, { text }) {
      const note = (isId(id) && (await memory.find(user.id, id))) || noSuchNote();
      requireTrust(user, "builder", "edit a note");
      if (note.kind !== "own") await requireRoom(user, note.repo);
      return (await memory.edit(user.id, id, await withoutKeys(user, text))) ?? noSuchNote();
    },

    async remove(user, id) {
      if (!isId(id) || !(await memory.remove(user.id, id))) noSuchNote();
    },
  };
}
