import type { Preferences } from "../api/preferences.ts";
import { Problem, SavedRepository, type User } from "../protocol/index.ts";
import { memoryBlobs } from "../support/memory.ts";
import { type Installation, requireTrust } from "./installation.ts";
import { preferModel, preferredModel } from "./model-choice.ts";

const MOST_SAVED_REPOSITORIES = 50;

export function createPreferences(installation: Installation): Preferences {
  const { store } = installation;
  const keyOf = (user: User): string => `repositories:${user.id}`;
  const write = (user: User, saved: SavedRepository[]): Promise<void> =>
    store.settings.set(keyOf(user), JSON.stringify(saved));
  const read = async (user: User): Promise<SavedRepository[]> =>
    SavedRepository.array().parse(JSON.parse((await store.settings.get(keyOf(user))) ?? "[]"));
  const allBut = async (user: User, location: string): Promise<SavedRepository[]> =>
    (await read(user)).filter((saved) => saved.location !== location);

  return {
    model: (user) => preferredModel(installation, user.id),
    setModel: (user, model) => preferModel(installation, user.id, model),

    async repositories(user) {
      const saved = new Map((await read(user)).map((repository) => [repository.location, repository]));
      const locations = new Set([...(await store.runs.listings.repositories(user.id)), ...saved.keys()]);
      return [...locations].map((location) => ({ location, ...saved.get(location), saved: saved.has(location) }));
    },

    async saveRepository(user, repository) {
      requireTrust(user, "builder", "save a repository");
      const { check } = await installation.repositoriesOf(user.id, memoryBlobs());
      await check({ repo: repository.location, branch: repository.branch ?? null });
      const others = await allBut(user, repository.location);
      if (others.length >= MOST_SAVED_REPOSITORIES) {
        throw new Problem("too_large", `You can save ${MOST_SAVED_REPOSITORIES} repositories. Remove one first.`);
      }
      await write(user, [repository, ...others]);
    },

    forgetRepository: async (user, location) => write(user, await allBut(user, location)),
  };
}
