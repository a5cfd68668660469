import { type Call, currentAgent, currentConversation } from "../../core/state.ts";
import { consentTo, consentWait } from "../../mcp/consent.ts";
import { MCP_PREFIX, offeredName, prefixOf } from "../../mcp/names.ts";
import { chooseOffers, type Listed } from "../../mcp/offers.ts";
import { resultOf } from "../../mcp/result.ts";
import { faultOf, type McpServer } from "../../mcp/server.ts";
import type { Answer } from "../../mcp/session.ts";
import { clipped } from "../../mcp/text.ts";
import { parseObject } from "../../models/json.ts";
import type { Note } from "../../ports/notes.ts";
import type { ToolOutcome } from "../../ports/tools.ts";
import type { FileFault, ToolOffer, ToolResult, Wait } from "../../protocol/index.ts";
import type { EffectContext } from "../effect-context.ts";
import { openSessions, serversOf } from "./mcp-sessions.ts";

const CALL_CHARACTERS_SHOWN = 2000;
const REFUSED = "was not allowed, so this task goes on without it. The next task asks again.";
const UNASKED =
  "is left out, because you have not allowed it and this task asks nobody. Approve it once in a task on this repository whose on_guard is `ask`.";

/** The MCP tools for a new conversation, within so many tokens, or the consent that has to come first. */
export async function offerMcpTools(
  context: EffectContext,
  mostTokens: number,
): Promise<{ offers: ToolOffer[]; faults: FileFault[] } | { wait: Wait }> {
  const { state, parts } = context;
  if (!currentAgent(state).mcp) return { offers: [], faults: [] };
  const { servers, faults } = await serversOf(context);
  const allowed: McpServer[] = [];
  for (const server of servers) {
    const consent = await consentTo(server, state, parts.store.settings);
    if (consent === null && state.options.on_guard === "ask") return { wait: consentWait(server) };
    if (consent) allowed.push(server);
    else faults.push(faultOf(server, consent === null ? UNASKED : REFUSED));
  }
  const listed: Listed[] = [];
  for (const { server, session } of await openSessions(allowed, context)) {
    if ("failure" in session) faults.push(faultOf(server, `is left out, because it did not start. ${session.failure}`));
    else listed.push({ server, tools: session.tools });
  }
  const chosen = chooseOffers(listed, mostTokens);
  return { offers: chosen.offers, faults: [...faults, ...chosen.faults] };
}

function shown(answer: Answer, { secrets }: McpServer, note: Note): ToolResult {
  if ("result" in answer) return resultOf(answer.result, { secrets, note });
  return { text: note("refused" in answer ? "mcp_refused" : "mcp_lost", answer), isError: true };
}

/** Null when the call names no MCP tool of this conversation's. */
export async function callMcpTool(call: Call, context: EffectContext): Promise<ToolOutcome | null> {
  const { state, parts, record, signal } = context;
  const { name } = call;
  if (!name.startsWith(MCP_PREFIX) || !currentConversation(state).tools.some((tool) => tool.name === name)) return null;
  const failed = (note: string, values = {}): ToolOutcome => ({
    result: { text: parts.note(note, { name, ...values }), isError: true },
  });
  const input = parseObject(call.arguments.trim() || "{}");
  if (!input) return failed("mcp_bad_arguments");

  // The files are read anew, since the lease or the base may have moved, and with the base what was consented to.
  const server = (await serversOf(context)).servers.find((each) => name.startsWith(prefixOf(each.name)));
  if (!server || !(await consentTo(server, state, parts.store.settings))) return failed("mcp_gone");
  const session = (await openSessions([server], context))[0]?.session;
  if (!session || "failure" in session) return failed("mcp_down", session);
  const tool = session.tools.find((each) => offeredName(server.name, each.name) === name);
  if (!tool) return failed("mcp_gone");

  // Once the start is in the log, no crash can have the call made twice.
  const watcher = await record.watch("agent")(clipped(`${name} ${call.arguments}`, CALL_CHARACTERS_SHOWN));
  const answer = await session.call(tool, input, signal);
  const result = shown(answer, server, parts.note);
  watcher.output(result.text);
  await watcher.end("lost" in answer ? null : Number(result.isError));
  return { result, ...(server.way.type === "stdio" && { touched: { command: name } }) };
}
