import {
  client,
  type InitializeResponse,
  type NewSessionRequest,
  type NewSessionResponse,
  type PermissionOptionKind,
  PROTOCOL_VERSION,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type SessionUpdate,
  type ToolCallUpdate,
} from "@agentclientprotocol/sdk";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { isObject } from "../../models/json.ts";
import { messageOf } from "../../protocol/index.ts";
import { quoted } from "../../support/shell-quote.ts";
import { SERVER_NAME } from "../moves.ts";
import { type Driver, jsonLines, MOST_OPEN_CALLS } from "./driver.ts";

const LOOKING = new Set(["read", "search", "think", "fetch"]);
const CHANGING = new Set(["edit", "delete", "move"]);

/** The protocol leaves a tool's input and output open. These are the fields that agents use for a command. */
const CommandInput = z.object({
  command: z.union([z.string(), z.array(z.string()).transform((words) => words.map(quoted).join(" "))]),
  workdir: z.string().nullish(),
  cwd: z.string().nullish(),
});

const CommandOutput = z.union([
  z.object({ exit_code: z.int() }).transform(({ exit_code }) => exit_code),
  z.object({ metadata: z.object({ exit: z.int() }) }).transform(({ metadata }) => metadata.exit),
]);

function commandOf({ rawInput, title }: ToolCallUpdate, root: string): string {
  const input = CommandInput.safeParse(rawInput).data;
  if (!input) return title ?? "";
  const folder = input.workdir || input.cwd || root;
  return folder === root ? input.command : `cd ${quoted(folder)} || exit; ${input.command}`;
}

function outputOf({ content, rawOutput }: ToolCallUpdate): string {
  const texts = content?.flatMap((each) =>
    each.type === "content" && each.content.type === "text" ? each.content.text : [],
  );
  return texts?.join("\n") || (JSON.stringify(rawOutput) ?? "");
}

function choose({ options }: RequestPermissionRequest, ...kinds: PermissionOptionKind[]): RequestPermissionResponse {
  const [option] = kinds.flatMap((kind) => options.filter((each) => each.kind === kind));
  return { outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" } };
}

/** Any agent that speaks the Agent Client Protocol over its standard input and output. */
export const driver: Driver = {
  launch: () => ({ args: [], env: {} }),

  attach(program, { root, mayEdit, toolServer }, audience) {
    const calls = new LRUCache<string, ToolCallUpdate>({ max: MOST_OPEN_CALLS });

    /** An update holds only what has changed. A call's first title is the nearest that most agents give to a name. */
    function updated(update: ToolCallUpdate): ToolCallUpdate {
      const known = calls.get(update.toolCallId);
      const changes = Object.entries(update).filter(([, value]) => value !== null && value !== undefined);
      const rawInput = Object.assign({}, ...[known?.rawInput, update.rawInput].filter(isObject));
      const call = {
        name: update.title,
        ...known,
        ...Object.fromEntries(changes),
        rawInput,
        toolCallId: update.toolCallId,
      };
      calls.set(call.toolCallId, call);
      return call;
    }

    function follow(update: SessionUpdate): void {
      if (update.sessionUpdate === "agent_message_chunk" && update.content.type === "text")
        audience.hearWords({ type: "text", text: update.content.text });
      if (update.sessionUpdate !== "tool_call" && update.sessionUpdate !== "tool_call_update") return;
      const call = updated(update);
      if (call.status !== "completed" && call.status !== "failed") return;
      const { toolCallId: id, rawInput: input } = call;
      const [kind, name] = [call.kind ?? "other", call.name ?? "tool"];
      calls.delete(id);
      // The engine has recorded the calls to its own tools.
      if (kind === "other" && name.includes(SERVER_NAME)) return;
      const exitCode = CommandOutput.safeParse(call.rawOutput).data;
      const result = { text: outputOf(call), isError: call.status === "failed" || Boolean(exitCode) };
      audience.hear({ kind: "report", id, name, input, result, exitCode, onlyLooks: LOOKING.has(kind) });
    }

    function judge(question: RequestPermissionRequest): Promise<RequestPermissionResponse> {
      const call = updated(question.toolCall);
      return new Promise((answer) => {
        const allow = (): void => answer(choose(question, "allow_once", "allow_always"));
        const refuse = (): boolean => {
          answer(choose(question, "reject_once"));
          return false;
        };
        if (call.kind === "execute")
          audience.hear({ kind: "command", id: call.toolCallId, command: commandOf(call, root), allow, refuse });
        else if (CHANGING.has(call.kind ?? "") && !mayEdit) refuse();
        else allow();
      });
    }

    const { agent, closed } = client({ name: SERVER_NAME })
      .onNotification("session/update", ({ params }) => follow(params.update))
      .onRequest("session/request_permission", ({ params }) => judge(params))
      .connect(jsonLines(program, program.write));

    async function openSession(): Promise<string> {
      const greeting = { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} };
      const { protocolVersion } = await agent.request<InitializeResponse>("initialize", greeting);
      if (protocolVersion !== PROTOCOL_VERSION)
        throw new Error(`It speaks version ${protocolVersion} of ACP, and Proofloop speaks ${PROTOCOL_VERSION}`);
      const env = Object.entries(toolServer.env).map(([name, value]) => ({ name, value }));
      const mcpServers = [{ ...toolServer, name: SERVER_NAME, env }];
      const request: NewSessionRequest = { cwd: root, mcpServers };
      return (await agent.request<NewSessionResponse>("session/new", request)).sessionId;
    }

    let session: Promise<string> | undefined;
    return {
      prompt(text) {
        session ??= openSession();
        session
          .then((sessionId) => agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text }] }))
          .then(
            () => audience.hear({ kind: "end" }),
            (error: unknown) => audience.hear({ kind: "end", fault: `${messageOf(error)}.` }),
          );
      },
      over: closed,
    };
  },
};
