import type { Credentials } from "../ports/store.ts";
import { type ConnectableProvider, ProviderForm } from "../protocol/index.ts";
import type { Sealer } from "./sealing.ts";

export interface SavedConnections {
  /** Newest first. One that the present secret can't open is passed over, and kept in case the secret comes back. */
  list(owner: string): Promise<ProviderForm[]>;
  /** Those of all owners that have been listed. */
  opened(): ProviderForm[];
  save(owner: string, form: ProviderForm): Promise<void>;
  remove(owner: string, provider: ConnectableProvider): Promise<void>;
}

export function savedConnections(credentials: Credentials, sealer: Sealer): SavedConnections {
  // Every append is checked against the owner's keys, so they are kept open.
  const opened = new Map<string, ProviderForm[]>();
  const context = (owner: string, provider: string): string => JSON.stringify([owner, provider]);

  async function open(owner: string): Promise<ProviderForm[]> {
    const forms = (await credentials.list(owner)).flatMap(({ provider, sealed }) => {
      const json = sealer.open(sealed, context(owner, provider));
      return json === null ? [] : [ProviderForm.parse(JSON.parse(json))];
    });
    opened.set(owner, forms);
    return forms;
  }

  return {
    list: async (owner) => opened.get(owner) ?? open(owner),
    opened: () => [...opened.values()].flat(),
    async save(owner, form) {
      await credentials.save(owner, form.provider, sealer.seal(JSON.stringify(form), context(owner, form.provider)));
      await open(owner);
    },
    async remove(owner, provider) {
      await credentials.remove(owner, provider);
      await open(owner);
    },
  };
}
