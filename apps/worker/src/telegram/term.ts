import type { Installation } from "@proofloop/engine";
import type { Engine } from "@proofloop/engine/api";
import type { Api } from "grammy/web";

export interface BotSettings {
  url: string;
  token: string;
  /** The server's address as Telegram reaches it. Null for long polling. */
  webhook: string | null;
  webhookSecret: string;
  /** The server's address as people reach it, for links. */
  pages: string | null;
}

/** The time for which one worker speaks for the bot. */
export interface Term {
  installation: Installation;
  engine: Engine;
  settings: BotSettings;
  api: Api;
  since: number;
  signal: AbortSignal;
  /** Shows users why the bot can't hear or speak, or with null that it can again. */
  report(sense: "hear" | "speak", error: unknown): Promise<void>;
  onFault(error: unknown): void;
}

type ApiSignal = Parameters<Api["getMe"]>[0];

/** grammY's types name a polyfill's signal, though it takes Node's own. */
export function apiSignal(signal: AbortSignal): ApiSignal {
  return signal as unknown as ApiSignal;
}
