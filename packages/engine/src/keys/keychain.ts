import type { AddressPolicy } from "../policy/addresses.ts";
import type { Connection } from "../ports/models.ts";
import {
  ConnectableProvider,
  type ModelChoice,
  OWNER,
  type ProviderForm,
  type ProviderSummary,
  providerDefaults,
} from "../protocol/index.ts";
import type { Keyring } from "./keyring.ts";
import type { Vault } from "./vault.ts";

const SHORTEST_KEY_WITH_ENDING = 16;

/** What the server's settings say of each provider. */
export type ServerConnections = Record<ConnectableProvider, { url?: string; key?: string; api?: Connection["api"] }>;

interface RunIdentity {
  owner: string;
  model: ModelChoice;
}

/** The one place where keys are held. */
export interface Keychain extends Pick<Vault, "save" | "remove">, Pick<Keyring, "hold"> {
  /** Brings a run's own key into this process, so that it can be blanked from what is appended here. */
  recall(run: RunIdentity): Promise<void>;
  /** `missing` tells the person what to supply. */
  connectionFor(run: RunIdentity): Promise<Connection | { missing: string }>;
  /** Null when the form lacks a URL or a key that its provider needs. */
  connectionOf(owner: string, form: ProviderForm): Connection | null;
  /** The providers that the owner can use, the preferred first. */
  providers(owner: string): Promise<ProviderSummary[]>;
  /** The token that the owner has saved for GitHub. */
  githubToken(owner: string): Promise<string | null>;
  /** Every key that must stay out of a run's log. */
  keysOf(run: RunIdentity): Promise<string[]>;
  /** Every key that this process holds in the clear. */
  allKeys(): string[];
  /** The same, once the owner's saved keys are among them. */
  allKeysWith(owner: string): Promise<string[]>;
}

export interface KeychainParts {
  server: ServerConnections;
  /** The server's other secrets, which must stay out of logs too. */
  secrets: string[];
  vault: Vault;
  keyring: Keyring;
  addresses: AddressPolicy;
}

export function endingOf(key: string): string | null {
  return key.length >= SHORTEST_KEY_WITH_ENDING ? key.slice(-4) : null;
}

export function createKeychain({ server, secrets, vault, keyring, addresses }: KeychainParts): Keychain {
  const serverKeys = [...Object.values(server).flatMap(({ key }) => key ?? []), ...secrets];

  function connectionOf(owner: string, { provider, key, url: ownUrl }: ProviderForm): Connection | null {
    const defaults = providerDefaults[provider];
    const url = (ownUrl ?? server[provider].url ?? defaults.url)?.replace(/\/+$/, "");
    if (!url || (key === undefined && defaults.needsKey)) return null;
    // Servers that only imitate OpenAI mostly lack its Responses API.
    const usualApi = defaults.api === "responses" && url !== defaults.url ? "chat" : defaults.api;
    // The owner's form stands for the server's settings: it is how a model on the same machine is connected.
    const publicOnly = ownUrl !== undefined && owner !== OWNER.id && !addresses.isTrusted(new URL(url));
    return { url, key: key ?? null, api: server[provider].api ?? usualApi, publicOnly };
  }

  /** Saved ones first. A saved URL is never paired with the server's key. */
  async function formsOf(owner: string): Promise<{ form: ProviderForm; source: ProviderSummary["source"] }[]> {
    const own = (await vault.list(owner)).filter((form): form is ProviderForm => form.provider !== "github");
    const others = ConnectableProvider.options.filter((provider) => !own.some((form) => form.provider === provider));
    return [
      ...own.map((form) => ({ form, source: "saved" as const })),
      ...others.map((provider) => ({ form: { provider, key: server[provider].key }, source: "environment" as const })),
    ];
  }

  const allKeys = (): string[] => [
    ...[...keyring.all(), ...vault.opened()].flatMap(({ key }) => key ?? []),
    ...serverKeys,
  ];

  return {
    save: vault.save,
    remove: vault.remove,
    connectionOf,
    hold: keyring.hold,
    recall: async ({ model }) => void (model.ownKey && (await keyring.find(model.ownKey))),
    githubToken: async (owner) => (await vault.list(owner)).find(({ provider }) => provider === "github")?.key ?? null,

    async connectionFor({ owner, model }) {
      const { provider } = model.ref;
      if (provider === "tour") return { url: "", key: null, api: "chat" };
      const form = (await formsOf(owner)).find(({ form }) => form.provider === provider)?.form ?? { provider };
      const held = model.ownKey ? await keyring.find(model.ownKey) : null;
      if (model.ownKey && held?.provider !== provider) {
        return {
          missing: `This task came with its own key, which is never stored, and no process of the server holds it any more. Resume the task with its ${provider} key.`,
        };
      }
      const setting = `PROOFLOOP_${provider.toUpperCase()}_${providerDefaults[provider].needsKey ? "KEY" : "URL"}`;
      return (
        connectionOf(owner, model.ownKey ? { ...form, key: held?.key } : form) ?? {
          missing: `No ${provider} model is connected. Connect one on the start page, set ${setting}, or resume the task with a key.`,
        }
      );
    },

    async providers(owner) {
      return (await formsOf(owner)).flatMap(({ form, source }) => {
        const connection = connectionOf(owner, form);
        if (!connection) return [];
        const { provider, key = "" } = form;
        const modelId = form.model ?? providerDefaults[provider].model;
        return [
          {
            provider,
            source,
            url: connection.url,
            keyEnding: endingOf(key),
            model: modelId ? `${provider}/${modelId}` : null,
          },
        ];
      });
    },

    async keysOf({ owner, model }) {
      const holders = [model.ownKey ? keyring.peek(model.ownKey) : undefined, ...(await vault.list(owner))];
      return [...holders.flatMap((holder) => holder?.key ?? []), ...serverKeys];
    },

    allKeys,
    allKeysWith: (owner) => vault.list(owner).then(allKeys),
  };
}
