import { required } from "../core/state.ts";
import type { Store } from "../ports/store.ts";
import {
  type Overview,
  OWNER,
  Problem,
  type ProviderForm,
  type ProviderSummary,
  providerDefaults,
  type User,
} from "../protocol/index.ts";
import type { Installation } from "./installation.ts";
import { defaultModel } from "./model-choice.ts";

const NO_SANDBOX_CONSENT = "no-sandbox-consent";

export async function hasNoSandboxConsent({ settings }: Store): Promise<boolean> {
  return (await settings.get(NO_SANDBOX_CONSENT)) === "true";
}

export function setNoSandboxConsent({ settings }: Store, consent: boolean): Promise<void> {
  return settings.set(NO_SANDBOX_CONSENT, String(consent));
}

export async function overview(installation: Installation, user: User): Promise<Overview> {
  const { keychain, sandboxes, store, choosesSandbox } = installation;
  const status = await sandboxes.status();
  // Whoever has looked for a sandbox and found none knows an obstacle.
  const noWorker = status.kind === null && status.obstacles.length === 0;
  return {
    user,
    providers: await keychain.providers(user.id),
    defaultModel: await defaultModel(installation, user.id),
    sandbox: {
      ...status,
      noWorker,
      consented: await hasNoSandboxConsent(store),
      mayConsent: choosesSandbox && user.id === OWNER.id,
    },
  };
}

export async function connectProvider(
  { addresses, keychain, models }: Installation,
  user: User,
  form: ProviderForm,
): Promise<ProviderSummary> {
  const { provider } = form;
  if (form.url && (new URL(form.url).username || new URL(form.url).password)) {
    throw new Problem(
      "invalid_input",
      "The URL holds a user name or password, which would be shown. Give it as the key instead.",
    );
  }
  const connection = keychain.connectionOf(user.id, form);
  if (!connection) {
    const missing = provider === "local" ? "its URL, such as http://127.0.0.1:11434/v1 for Ollama" : "a key";
    throw new Problem("invalid_input", `To connect the ${provider} provider, give ${missing}.`);
  }
  if (connection.publicOnly) await addresses.check(new URL(connection.url), "The URL");
  const wanted = form.model?.startsWith(`${provider}/`) ? form.model.slice(provider.length + 1) : form.model;
  const { models: offered } = await models.probe(provider, connection, wanted ?? null);
  const usual = providerDefaults[provider].model;
  // With no model named, the provider's default stays unrecorded, so that it moves on with Proofloop's releases.
  const offersUsual = usual !== null && (offered.length === 0 || offered.includes(usual) || !form.url);
  const model = wanted ?? (offersUsual ? undefined : offered[0]);
  if (model === undefined && !offersUsual) {
    throw new Problem("invalid_input", `The server at ${connection.url} lists no models. Load one, or give its name.`);
  }
  const { refusal } = await models.describe(connection, { provider, id: model ?? usual ?? "" });
  if (refusal) throw new Problem("invalid_input", refusal);
  await keychain.save(user.id, { ...form, model });
  return required(
    (await keychain.providers(user.id)).find((summary) => summary.provider === provider),
    "provider",
  );
}
