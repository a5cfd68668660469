import type { IncomingHttpHeaders } from "node:http";
import type { Usage } from "../../protocol/index.ts";

interface SeenCall {
  id: string;
  name: string;
  /** JSON text. */
  arguments: string;
}

export type SeenMessage =
  | { role: "user"; text: string }
  | { role: "assistant"; text: string; calls: SeenCall[] }
  /** Only Anthropic's format marks errors: in the other two, `isError` is always false. */
  | { role: "tool"; callId: string; name: string; text: string; isError: boolean };

export interface SeenImage {
  mediaType: string;
  /** In base 64. */
  data: string;
}

/** A request that passed every check, in the same shape whichever format it came in. */
export interface SeenRequest {
  api: "messages" | "responses" | "chat";
  model: string;
  system: string;
  toolNames: string[];
  /** The `submit_*` tool on offer, which tells the agent's role. */
  submitTool: string | null;
  messages: SeenMessage[];
  images: SeenImage[];
  maxOutputTokens: number | null;
  /** The body as it was sent. */
  raw: string;
  headers: IncomingHttpHeaders;
}

export type ScriptedCall = { name: string; id?: string } & ({ input: unknown } | { rawArguments: string });

/** `{}` is an empty reply. */
export interface ScriptedReply {
  text?: string;
  thinking?: string;
  calls?: ScriptedCall[];
  /** Replaces the counted figures. */
  usage?: Partial<Usage>;
  refusal?: boolean;
  /** Without a `body`, the format's own error body is sent. `retryAfter` is in seconds. */
  httpError?: {
    status: number;
    message?: string;
    body?: unknown;
    retryAfter?: number;
    headers?: Record<string, string>;
  };
  /** All but the last happen once the content has been streamed, in place of the final events. */
  fault?: "error_after_200" | "cut_stream" | "dropped_connection" | "keep_alives" | "max_tokens_in_call";
  /** The content is streamed, and the final events wait for this. */
  hold?: Promise<unknown>;
}

export type Script = (request: SeenRequest) => ScriptedReply | Promise<ScriptedReply>;

export interface StandInOptions {
  /** Null accepts any request, as a local server does. */
  key: string | null;
  script: Script;
  /** Whose habits `/v1/chat/completions` has. Default: `openai`. */
  dialect?: "openai" | "mistral" | "gemini" | "xai" | "openrouter" | "ollama" | "llamacpp" | "vllm";
  /** The ids served. Default: the vendor's own for Messages and Responses, and any for chat. */
  models?: string[];
  /** Has no `/v1/models`, and takes any model name. */
  gateway?: boolean;
  /** Its models have no vision, so it refuses any image. */
  blind?: boolean;
  /** False answers plain JSON even to `stream: true`. */
  streams?: boolean;
  reportsUsage?: boolean;
  /** In tokens. Default: a million. */
  contextWindow?: number;
  /** True keeps the window out of the list of models, so that only a refusal tells it. */
  hidesWindow?: boolean;
  /** False leaves `requests` empty, for long runs. */
  keepsRequests?: boolean;
}
