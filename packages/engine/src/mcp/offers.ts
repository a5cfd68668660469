import type { Tool } from "@modelcontextprotocol/client";
import { estimateTokens } from "../core/budget.ts";
import { redact } from "../keys/redaction.ts";
import { type FileFault, listed, type ToolOffer } from "../protocol/index.ts";
import { offeredName } from "./names.ts";
import { portableSchema } from "./schema.ts";
import { faultOf, type McpServer } from "./server.ts";
import { clipped } from "./text.ts";

/** OpenAI takes 128, with the agent's own. */
const MOST_TOOLS = 100;
const MOST_CONSIDERED = 300;
const DESCRIPTION_CHARACTERS = 2000;
const NAMES_SHOWN = 20;

export interface Listed {
  server: McpServer;
  tools: Tool[];
}

function offerOf(server: McpServer, tool: Tool): ToolOffer | null {
  const schema = tool.execution?.taskSupport === "required" ? null : portableSchema(tool.inputSchema);
  const about = redact(tool.description || tool.title || tool.name, server.secrets);
  return (
    schema && {
      name: offeredName(server.name, tool.name),
      description: clipped(about, DESCRIPTION_CHARACTERS),
      inputSchema: redact(schema, server.secrets),
    }
  );
}

function leftOut(server: McpServer, tools: Tool[], why: string): FileFault[] {
  const names = listed(
    tools.map(({ name }) => clipped(name, 100)),
    NAMES_SHOWN,
  );
  return tools.length > 0 ? [faultOf(server, `has tools that are left out, ${why}: ${names}.`)] : [];
}

/** The servers take turns, so that one with many tools leaves room for the others. */
export function chooseOffers(listed: Listed[], mostTokens: number): { offers: ToolOffer[]; faults: FileFault[] } {
  const turns = listed.flatMap(({ server, tools }) => tools.map((tool, turn) => ({ server, tool, turn })));
  const chosen = new Map<Tool, ToolOffer>();
  const unusable = new Set<Tool>();
  let tokensLeft = mostTokens;
  for (const { server, tool } of turns.sort((a, b) => a.turn - b.turn).slice(0, MOST_CONSIDERED)) {
    if (chosen.size === MOST_TOOLS) break;
    const offer = offerOf(server, tool);
    const tokens = estimateTokens(`${JSON.stringify(offer)},`);
    if (!offer || [...chosen.values()].some(({ name }) => name === offer.name)) unusable.add(tool);
    else if (tokens <= tokensLeft) {
      chosen.set(tool, offer);
      tokensLeft -= tokens;
    }
  }
  const noRoom = `because MCP tools may number ${MOST_TOOLS} and take ${Math.floor(mostTokens)} tokens with this model`;
  const unfit = "because they run only as MCP tasks, repeat a name, or have a schema that providers would refuse";
  return {
    offers: listed.flatMap(({ tools }) => tools.flatMap((tool) => chosen.get(tool) ?? [])),
    faults: listed.flatMap(({ server, tools }) => {
      const missing = tools.filter((tool) => !chosen.has(tool));
      const [refused, crowded] = [missing.filter((t) => unusable.has(t)), missing.filter((t) => !unusable.has(t))];
      return [...leftOut(server, refused, unfit), ...leftOut(server, crowded, noRoom)];
    }),
  };
}
