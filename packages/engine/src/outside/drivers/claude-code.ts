import { LRUCache } from "lru-cache";
import { z } from "zod";
import { MAX_COMMAND_SECONDS, shortened, type ToolResult } from "../../protocol/index.ts";
import { Content, textOf } from "../gateway/content.ts";
import { SERVER_NAME } from "../moves.ts";
import { type Driver, jsonLines, MOST_OPEN_CALLS } from "./driver.ts";

const PATIENCE_MS = String(MAX_COMMAND_SECONDS * 1000);
const CAUSE_CHARACTERS = 2000;

const Result = z.object({
  type: z.literal("result"),
  subtype: z.string().catch(""),
  is_error: z.boolean().catch(false),
  errors: z.array(z.string()).catch([]),
  result: z.string().catch(""),
});
const Question = z.object({
  subtype: z.literal("can_use_tool"),
  tool_name: z.string(),
  tool_use_id: z.string(),
  input: z.looseObject({ command: z.string().optional().catch(undefined) }),
});

const Line = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["assistant", "user"]), message: z.object({ content: Content }) }),
  Result,
  z.object({ type: z.literal("control_request"), request_id: z.string(), request: Question.nullable().catch(null) }),
]);
type ControlRequest = Extract<z.infer<typeof Line>, { type: "control_request" }>;

/** Its own failures are in `errors`. A model call's is in `result`, under the subtype `success`. */
function faultOf({ is_error, errors, result, subtype }: z.infer<typeof Result>): string | undefined {
  return is_error ? shortened(errors.join("; ") || result || subtype, CAUSE_CHARACTERS) : undefined;
}

function exitCodeOf({ text, isError }: ToolResult): number | undefined {
  return isError ? z.coerce.number().safeParse(/^Exit code (\d+)/.exec(text)?.[1]).data : 0;
}

/** The Claude Code CLI, headless, with stream-json both ways. */
export const driver: Driver = {
  launch: ({ model, mayEdit, mayRun, toolServer: { command, args } }) => ({
    args: [
      // Without it, the repository's hooks and servers would start unasked.
      "--bare",
      ...["--print", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"],
      ...["--model", model, "--no-session-persistence", "--disable-slash-commands", "--setting-sources", ""],
      ...["--tools", ["Read", ...(mayEdit ? ["Edit", "Write"] : []), ...(mayRun ? ["Bash"] : [])].join()],
      ...["--permission-mode", "acceptEdits", "--permission-prompt-tool", "stdio"],
      ...["--settings", JSON.stringify({ permissions: { ask: ["Bash"], allow: [`mcp__${SERVER_NAME}`] } })],
      ...["--strict-mcp-config", "--mcp-config", JSON.stringify({ mcpServers: { [SERVER_NAME]: { command, args } } })],
    ],
    env: {
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      // It differs from one request to the next, which would spoil the provider's cache.
      CLAUDE_CODE_ATTRIBUTION_HEADER: "0",
      // The guard judges each command as if it began in the root.
      CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: "1",
      // The engine sums a long conversation up itself, and waits out a provider's outage.
      DISABLE_AUTO_COMPACT: "1",
      API_TIMEOUT_MS: PATIENCE_MS,
      CLAUDE_STREAM_IDLE_TIMEOUT_MS: PATIENCE_MS,
      ENABLE_TOOL_SEARCH: "false",
    },
  }),

  attach(program, _terms, audience) {
    const calls = new LRUCache<string, { name: string; input: unknown }>({ max: MOST_OPEN_CALLS });
    const send = (message: object): void => void program.write(`${JSON.stringify(message)}\n`);

    function judge({ request_id, request }: ControlRequest): void {
      if (!request) {
        // It would wait for an answer for ever.
        send({ type: "control_response", response: { subtype: "error", request_id, error: "Unsupported request" } });
        return;
      }
      const { tool_name: name, tool_use_id: id, input } = request;
      const respond = (response: object): void =>
        send({ type: "control_response", response: { subtype: "success", request_id, response } });
      const allow = (): void => respond({ behavior: "allow", updatedInput: input });
      const refuse = (message: string): boolean => {
        respond({ behavior: "deny", message });
        return true;
      };
      if (name === "Bash") audience.hear({ kind: "command", id, command: input.command ?? "", allow, refuse });
      else allow();
    }

    function follow(role: "assistant" | "user", content: Content): void {
      for (const part of content) {
        if (part.type === "text" && role === "assistant")
          audience.hearWords({ type: "text", text: `${part.text}\n\n` });
        if (part.type === "tool_use" && !part.name.startsWith(`mcp__${SERVER_NAME}__`)) calls.set(part.id, part);
        if (part.type !== "tool_result") continue;
        const id = part.tool_use_id;
        const call = calls.get(id);
        calls.delete(id);
        if (!call) continue;
        const result = { text: textOf(part.content), isError: part.is_error ?? false };
        audience.hear({
          kind: "report",
          id,
          name: call.name,
          input: call.input,
          result,
          exitCode: exitCodeOf(result),
          onlyLooks: call.name === "Read",
        });
      }
    }

    async function read(): Promise<void> {
      for await (const message of jsonLines(program, () => {}).readable) {
        const line = Line.safeParse(message).data;
        if (line?.type === "control_request") judge(line);
        else if (line?.type === "result") audience.hear({ kind: "end", fault: faultOf(line) });
        else if (line) follow(line.type, line.message.content);
      }
    }

    return { prompt: (content) => send({ type: "user", message: { role: "user", content } }), over: read() };
  },
};
