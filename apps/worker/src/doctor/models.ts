import { createVault, inProcessQueue, type Store } from "@proofloop/engine";
import type { Config } from "../config.ts";
import { findSecret } from "../secrets.ts";
import { type Finding, findingsOf } from "./finding.ts";

const { ok, warn } = findingsOf("model");

export interface SavedKeys {
  providers: string[];
  unreadable: number;
}

export async function readSavedKeys(config: Config, { credentials }: Store): Promise<SavedKeys> {
  const secret = (await findSecret(config, "secret")) ?? "lost";
  const vault = createVault(credentials, inProcessQueue(), { secret, oldSecrets: config.oldSecrets });
  const rows = await credentials.list(null);
  const forms = (await Promise.all([...new Set(rows.map(({ owner }) => owner))].map(vault.list))).flat();
  const providers = forms.map(({ provider }) => provider).filter((provider) => provider !== "github");
  return { providers, unreadable: rows.length - forms.length };
}

/** It makes no call to a provider. `saved` is null when the saved keys could not be looked at. */
export function checkModels({ connections }: Config, saved: SavedKeys | null): Finding {
  if (saved?.unreadable) {
    return warn(
      `The secret does not open ${saved.unreadable} of the saved keys. Put the earlier one in PROOFLOOP_SECRET or PROOFLOOP_OLD_SECRETS, or save them again.`,
    );
  }
  const set = Object.entries(connections).flatMap(([name, { key, url }]) =>
    (name === "local" ? url : key) ? name : [],
  );
  const providers = [...new Set([...set, ...(saved?.providers ?? [])])];
  if (providers.length > 0) return ok(`connected: ${providers.join(", ")}`);
  const cause = saved ? "No model is connected." : "The settings name no model, and saved keys could not be looked at.";
  return warn(`${cause} Connect one on the start page, or set PROOFLOOP_ANTHROPIC_KEY or one of its siblings.`);
}
