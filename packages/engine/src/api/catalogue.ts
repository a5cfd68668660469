import type { ConnectableProvider, Rates, User } from "../protocol/index.ts";

export interface ProviderModels {
  provider: ConnectableProvider;
  /** Named as `provider/model`, with the provider's default first. */
  models: { name: string; rates: Rates | null }[];
  /** Why the provider's list is missing. Its models can still be named. */
  fault: string | null;
}

/** What a person can choose from before a task exists. Both take the trust that starting one does. */
export interface Catalogue {
  models(user: User): Promise<ProviderModels[]>;
  /** The files that a task would start with, less those on the deny lists. */
  paths(user: User, source: { repo: string; branch?: string }): Promise<string[]>;
}
