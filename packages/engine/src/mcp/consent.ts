import { createHash } from "node:crypto";
import type { RunState } from "../core/state.ts";
import type { Cache } from "../ports/cache.ts";
import type { Wait } from "../protocol/index.ts";
import type { McpServer } from "./server.ts";

function settingOf({ owner, prepared }: RunState, { id }: McpServer): string {
  const whose = JSON.stringify([owner, prepared?.base.origin?.location, id]);
  return `mcp-consent:${createHash("sha256").update(whose).digest("hex")}`;
}

/** Null while the person has not been asked. A yes is kept for their later tasks, and a no holds for this one. */
export async function consentTo(server: McpServer, state: RunState, settings: Cache): Promise<boolean | null> {
  if (server.isOperators) return true;
  const answer = state.consents.get(server.id);
  if (answer === false) return false;
  const setting = settingOf(state, server);
  if (await settings.get(setting)) return true;
  if (answer) await settings.set(setting, "true");
  return answer ?? null;
}

export function consentWait({ id, name, path, line, way }: McpServer): Wait {
  const isLocal = way.type === "stdio";
  const command = isLocal
    ? way.line
    : [way.url, ...Object.entries(way.headers).map(([header, value]) => `${header}: ${value}`)].join("\n");
  const what = isLocal
    ? "This command starts it in the sandbox, where it can read and change the workspace."
    : "Proofloop would call it at this address, and send it whatever the agent puts in a call, code included.";
  const label = JSON.stringify(name.slice(0, 60));
  const reason = `The repository names the MCP server ${label} in ${path}, line ${line}. ${what} Approval holds for your later tasks on this repository, until that entry changes. If you refuse, this task goes on without it.`;
  return { kind: "command", command, reason, server: id };
}
