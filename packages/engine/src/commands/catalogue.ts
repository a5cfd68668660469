import type { Catalogue, ProviderModels } from "../api/catalogue.ts";
import { resolveSettings } from "../proof/index.ts";
import { modelName, Problem, type ProviderSummary, type User } from "../protocol/index.ts";
import { memoryBlobs } from "../support/memory.ts";
import { type Installation, requireTrust } from "./installation.ts";

const READING_SECONDS = 30;

async function modelsOf(
  { keychain, models }: Installation,
  user: User,
  { provider, model: usual }: ProviderSummary,
): Promise<ProviderModels> {
  const model = { ref: { provider, id: "" }, rates: null, ownKey: null };
  const connection = await keychain.connectionFor({ owner: user.id, model });
  const listed = "missing" in connection ? { ids: [], fault: connection.missing } : await models.list(connection);
  const ids = new Set([...(usual ? [usual.slice(provider.length + 1)] : []), ...listed.ids]);
  return {
    provider,
    models: [...ids].map((id) => ({ name: modelName({ provider, id }), rates: models.rates({ provider, id }) })),
    fault: listed.fault,
  };
}

async function readPaths(
  { repositoriesOf }: Installation,
  user: User,
  source: { repo: string; branch: string | null },
): Promise<string[]> {
  const repositories = await repositoriesOf(user.id, memoryBlobs());
  await repositories.check(source);
  const signal = AbortSignal.timeout(READING_SECONDS * 1000);
  const { base } = await repositories.pin(source, signal).catch((error: unknown) => {
    if (!signal.aborted) throw error;
    const fix = "Start the task without mentions, and mention files in a message.";
    throw new Problem("repository_error", `The repository took over ${READING_SECONDS} seconds to read. ${fix}`);
  });
  const project = await repositories.open(base, (tree) => resolveSettings(tree, {}));
  await project.close();
  return [...project.files.keys()];
}

export function createCatalogue(installation: Installation): Catalogue {
  // Reading a repository may mean cloning it, and no limit on running tasks covers that here.
  const readers = new Set<string>();
  return {
    async models(user) {
      requireTrust(user, "builder", "choose a model");
      const providers = await installation.keychain.providers(user.id);
      return Promise.all(providers.map((provider) => modelsOf(installation, user, provider)));
    },
    async paths(user, { repo, branch }) {
      requireTrust(user, "builder", "read a repository");
      if (readers.has(user.id))
        throw new Problem("too_many", "Another of your repositories is being read. Try again in a moment.");
      readers.add(user.id);
      return readPaths(installation, user, { repo, branch: branch ?? null }).finally(() => readers.delete(user.id));
    },
  };
}
