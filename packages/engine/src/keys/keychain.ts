import { LRUCache } from "lru-cache";
import { providerDefaults } from "../models/index.ts";
import type { Connection } from "../ports/models.ts";
import {
  ConnectableProvider,
  type ModelChoice,
  type Provider,
  type ProviderForm,
  type ProviderSummary,
} from "../protocol/index.ts";
import type { SavedConnections } from "./saved-connections.ts";

const TASK_KEY_IDLE_MS = 7 * 24 * 3600_000;
const MOST_TASK_KEYS = 100_000;
const SHORTEST_KEY_WITH_ENDING = 16;

/** What the server's settings say of each provider. */
export type ServerConnections = Record<ConnectableProvider, { url?: string; key?: string; api?: Connection["api"] }>;

interface RunIdentity {
  id: string;
  owner: string;
}

/** The one place where keys are held. */
export interface Keychain extends Pick<SavedConnections, "save" | "remove"> {
  /** Keeps a task's own key, in memory only. */
  hold(runId: string, provider: Provider, key: string): void;
  /** `missing` tells the person what to supply. */
  connectionFor(run: RunIdentity & { model: ModelChoice }): Promise<Connection | { missing: string }>;
  /** Null when the form lacks a URL or a key that its provider needs. */
  connectionOf(form: ProviderForm): Connection | null;
  /** The providers that the owner can use, the preferred first. */
  providers(owner: string): Promise<ProviderSummary[]>;
  /** Every key that must stay out of a run's log. */
  keysOf(run: RunIdentity): Promise<string[]>;
  /** Every key that this process holds in the clear. */
  allKeys(): string[];
}

export function createKeychain(server: ServerConnections, saved: SavedConnections): Keychain {
  const taskKeys = new LRUCache<string, { provider: Provider; key: string }>({
    max: MOST_TASK_KEYS,
    ttl: TASK_KEY_IDLE_MS,
    updateAgeOnGet: true,
  });

  function connectionOf({ provider, key, url: ownUrl }: ProviderForm): Connection | null {
    const defaults = providerDefaults[provider];
    const url = (ownUrl ?? server[provider].url ?? defaults.url)?.replace(/\/+$/, "");
    if (!url || (key === undefined && defaults.needsKey)) return null;
    // Servers that only imitate OpenAI mostly lack its Responses API.
    const usualApi = defaults.api === "responses" && url !== defaults.url ? "chat" : defaults.api;
    return { url, key: key ?? null, api: server[provider].api ?? usualApi };
  }

  /** Saved ones first. A saved URL is never paired with the server's key. */
  async function formsOf(owner: string): Promise<{ form: ProviderForm; source: ProviderSummary["source"] }[]> {
    const own = await saved.list(owner);
    const others = ConnectableProvider.options.filter((provider) => !own.some((form) => form.provider === provider));
    return [
      ...own.map((form) => ({ form, source: "saved" as const })),
      ...others.map((provider) => ({ form: { provider, key: server[provider].key }, source: "environment" as const })),
    ];
  }

  return {
    save: saved.save,
    remove: saved.remove,
    connectionOf,
    hold: (runId, provider, key) => void taskKeys.set(runId, { provider, key }),

    async connectionFor({ id, owner, model }) {
      const { provider } = model.ref;
      if (provider === "tour") return { url: "", key: null, api: "chat" };
      const form = (await formsOf(owner)).find(({ form }) => form.provider === provider)?.form ?? { provider };
      const held = taskKeys.get(id);
      if (model.ownKey && held?.provider !== provider) {
        return {
          missing: `This task came with its own key, which is never stored, and the server no longer holds it. Resume the task with its ${provider} key.`,
        };
      }
      const setting = `PROOFLOOP_${provider.toUpperCase()}_${providerDefaults[provider].needsKey ? "KEY" : "URL"}`;
      return (
        connectionOf(model.ownKey ? { ...form, key: held?.key } : form) ?? {
          missing: `No ${provider} model is connected. Connect one on the start page, set ${setting}, or resume the task with a key.`,
        }
      );
    },

    async providers(owner) {
      return (await formsOf(owner)).flatMap(({ form, source }) => {
        const connection = connectionOf(form);
        if (!connection) return [];
        const { provider, key = "" } = form;
        const modelId = form.model ?? providerDefaults[provider].model;
        const keyEnding = key.length >= SHORTEST_KEY_WITH_ENDING ? key.slice(-4) : null;
        return [{ provider, source, url: connection.url, keyEnding, model: modelId ? `${provider}/${modelId}` : null }];
      });
    },

    async keysOf({ id, owner }) {
      const holders = [taskKeys.peek(id), ...(await saved.list(owner)), ...Object.values(server)];
      return holders.flatMap((holder) => holder?.key ?? []);
    },

    allKeys: () => [...taskKeys.values(), ...saved.opened(), ...Object.values(server)].flatMap(({ key }) => key ?? []),
  };
}
