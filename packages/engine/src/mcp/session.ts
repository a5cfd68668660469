import {
  type CallToolResult,
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  type Tool,
} from "@modelcontextprotocol/client";
import { redactText } from "../keys/redaction.ts";
import type { AddressPolicy } from "../policy/addresses.ts";
import type { Sandbox } from "../ports/sandbox.ts";
import { isProblem, messageOf } from "../protocol/index.ts";
import { untilAborted } from "../support/until-aborted.ts";
import { httpLink } from "./http-link.ts";
import type { Link } from "./link.ts";
import type { McpServer } from "./server.ts";
import { stdioLink } from "./stdio-link.ts";
import { clipped, plain } from "./text.ts";

const MOST_PAGES = 20;
const MOST_TOOLS = 1000;
const CAUSE_CHARACTERS = 600;
/** The library would otherwise write what servers say into the worker's own log. */
const SILENT = {};

export interface Reach {
  sandbox(): Promise<Sandbox>;
  addresses: AddressPolicy;
  signal: AbortSignal;
}

/** After `lost`, the session is over, and nobody knows whether the call took effect. */
export type Answer = { result: CallToolResult } | { refused: string } | { lost: string };

export interface Session {
  /** As they were when it opened. */
  tools: Tool[];
  isOpen(): boolean;
  /** Rejects only when the signal aborts. */
  call(tool: Tool, input: Record<string, unknown>, signal: AbortSignal): Promise<Answer>;
  close(): Promise<void>;
}

function causeOf(error: unknown, limitMs: number): string {
  if (error instanceof SdkHttpError) {
    const login = [401, 403].includes(error.status) ? " Give its token in a header: there is no OAuth sign-in." : "";
    return `It answered HTTP ${error.status}.${login} ${error.message}`;
  }
  const code = error instanceof SdkError ? error.code : null;
  if (code === SdkErrorCode.RequestTimeout) return `It gave no answer within ${limitMs / 1000} seconds.`;
  return code === SdkErrorCode.ConnectionClosed ? "It ended." : messageOf(error);
}

/** Secrets go first, since half of one would not be found. */
function told({ secrets }: McpServer, cause: string, lastWords = ""): string {
  const words = redactText(lastWords, secrets);
  const ends =
    words.length > 2 * CAUSE_CHARACTERS ? [words.slice(0, CAUSE_CHARACTERS), words.slice(-CAUSE_CHARACTERS)] : [words];
  return `${clipped(redactText(cause, secrets), CAUSE_CHARACTERS)} ${plain(ends.join("\n…\n"))}`.trim();
}

function sessionOver(server: McpServer, client: Client, end: () => Promise<string>, tools: Tool[]): Session {
  return {
    tools,
    isOpen: () => client.transport !== undefined,
    async call({ outputSchema: _, ...toolDefinition }, input, signal) {
      try {
        // Without `outputSchema`, whose patterns the library would run on the worker for as long as they take.
        const options = { signal, timeout: server.callMs, toolDefinition };
        return { result: await client.callTool({ name: toolDefinition.name, arguments: input }, options) };
      } catch (error) {
        if (error instanceof ProtocolError) return { refused: told(server, error.message) };
        // A server in the sandbox that went on with the call would change files behind the log's back.
        const lastWords = await end();
        signal.throwIfAborted();
        return { lost: told(server, causeOf(error, server.callMs), lastWords) };
      }
    },
    close: async () => void (await end()),
  };
}

async function linkTo({ way, isOperators }: McpServer, { sandbox, addresses }: Reach): Promise<Link> {
  if (way.type === "stdio") return stdioLink(await (await sandbox()).startProgram(way.line));
  return httpLink(way, (url) => !isOperators && !addresses.isTrusted(url));
}

/**
 * Starts or contacts a server, and lists its tools. `failure` is for a person. The handshake of before 2026 comes first,
 * because some servers exit when they hear anything else.
 */
export async function openSession(
  server: McpServer,
  reach: Reach,
  mode: "legacy" | "auto" = "legacy",
): Promise<Session | { failure: string }> {
  const link = await linkTo(server, reach);
  const client = new Client(
    { name: "proofloop", version: "1" },
    { logger: SILENT, listMaxPages: MOST_PAGES, versionNegotiation: { mode } },
  );
  let ending: Promise<string> | undefined;
  const end = (): Promise<string> => {
    ending ??= link.end().finally(() => link.transport.close());
    return ending;
  };
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(new SdkError(SdkErrorCode.RequestTimeout, "")), server.startMs);
  const options = { signal: AbortSignal.any([reach.signal, late.signal]), timeout: server.startMs };
  try {
    options.signal.throwIfAborted();
    const listing = client.connect(link.transport, options).then(() => client.listTools(undefined, options));
    // Not every step of the library's heeds the signal.
    const { tools } = await untilAborted(listing, options.signal);
    return sessionOver(server, client, end, tools.slice(0, MOST_TOOLS));
  } catch (error) {
    const lastWords = await end();
    reach.signal.throwIfAborted();
    if (isProblem(error)) throw error;
    const isRefused = error instanceof ProtocolError || (error instanceof SdkHttpError && error.status === 400);
    if (isRefused && mode === "legacy") return await openSession(server, reach, "auto");
    // The protocol's way to find a server of the older transport, whose entry often names no type.
    if (server.way.type === "http" && error instanceof SdkHttpError && [400, 404, 405].includes(error.status)) {
      const older = await openSession({ ...server, way: { ...server.way, type: "sse" } }, reach);
      if (!("failure" in older)) return older;
    }
    return { failure: told(server, causeOf(error, server.startMs), lastWords) };
  } finally {
    clearTimeout(timer);
  }
}
