import type { SandboxKind } from "./files.ts";
import type { ConnectableProvider } from "./providers.ts";
import type { User } from "./users.ts";

export interface ProviderSummary {
  provider: ConnectableProvider;
  /** `saved` through the form, or set in the server's `environment`. */
  source: "saved" | "environment";
  url: string;
  /** The key's last four characters. Null when there is no key, or it is too short to show any of. */
  keyEnding: string | null;
  /** As `provider/model`. Null when the provider has no default. */
  model: string | null;
}

/** What the start page needs to know about this installation. */
export interface Overview {
  user: User;
  providers: ProviderSummary[];
  /** The model for a task that names none. Null until a provider is connected. */
  defaultModel: string | null;
  /** The workers', when the server runs no task itself. */
  sandbox: {
    kind: SandboxKind | null;
    obstacles: { kind: SandboxKind; cause: string; fix: string }[];
    /** The server runs no task itself, and no worker has reported in the last minute. `kind` is then null. */
    noWorker: boolean;
    /** Whether the owner has agreed, on the page, to run commands with no sandbox. */
    consented: boolean;
    /** False when the server's settings demand one kind of sandbox, so that consent would change nothing. */
    mayConsent: boolean;
  };
}
