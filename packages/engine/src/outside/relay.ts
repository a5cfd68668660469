import { randomBytes } from "node:crypto";
import { estimateTokens, IMAGE_TOKENS } from "../core/budget.ts";
import type { Block, Entry, Reply, ToolOffer } from "../protocol/index.ts";
import { SERVER_NAME, type WishedCall } from "./moves.ts";

export type Input = Extract<Entry, { role: "user" }>;

/** How agents name a tool of the engine's server, as in `mcp__proofloop__ask` or `proofloop_ask`. */
const PREFIX = new RegExp(`^(mcp_+)?${SERVER_NAME}_+`);

/** The prompts name the engine's tools plainly. Where the agent has one of the same name, the prefix stays. */
function plainNames(tools: ToolOffer[]): Map<string, string> {
  const pairs = tools.map(({ name }) => [name, name.replace(PREFIX, "")] as const);
  return new Map(pairs.filter(([, plain]) => !tools.some(({ name }) => name === plain)));
}

function markOf(place: number, blocks: Block[]): string {
  const ids = blocks.flatMap((block) => (block.type === "tool_call" ? block.id : []));
  const text = blocks.flatMap((block) => (block.type === "text" ? block.text : [])).join("");
  return `${place}:${ids.join() || text.replace(/\s/g, "")}`;
}

/** A call with the engine's tools is the agent's work. Others are its errands, such as a title. */
export function isWork({ tools }: WishedCall): boolean {
  return tools.some(({ name }) => PREFIX.test(name));
}

export function tokensOf({ system, tools, entries, images }: WishedCall): number {
  const texts = entries.flatMap((entry) =>
    entry.role === "assistant"
      ? entry.blocks.map((block) => (block.type === "tool_call" ? block.arguments : block.text))
      : entry.text,
  );
  return estimateTokens(system + JSON.stringify(tools) + texts.join("")) + images.size * IMAGE_TOKENS;
}

/**
 * Stands between an outside agent's idea of its conversation and the model's. It keeps what the agent never sees and
 * the provider needs again: each reply's reasoning, and what the engine told the model just before it.
 */
export class Relay {
  private readonly exchanges = new Map<string, { told: Input[]; blocks: Block[] }>();

  toModel(wish: WishedCall, told: Input[]): WishedCall {
    const names = plainNames(wish.tools);
    let place = 0;
    const entries = wish.entries.flatMap((entry): Entry[] => {
      const known = entry.role === "assistant" && this.exchanges.get(markOf(place++, entry.blocks));
      return known ? [...known.told, { role: "assistant", blocks: known.blocks }] : [entry];
    });
    const tools = wish.tools.map((tool) => ({ ...tool, name: names.get(tool.name) ?? tool.name }));
    return { ...wish, tools, entries: [...entries, ...told] };
  }

  toAgent(wish: WishedCall, told: Input[], reply: Reply): Reply {
    const names = new Map([...plainNames(wish.tools)].map(([name, plain]) => [plain, name]));
    // A call that was cut off can look whole, and its reasoning is unsigned.
    const kept = reply.stop === "complete" ? reply.blocks : reply.blocks.filter(({ type }) => type === "text");
    const blocks = kept.flatMap((block): Block[] => {
      if (block.type !== "tool_call") return block.type === "text" && block.text.trim() ? [block] : [];
      // Some providers' ids repeat.
      return [{ ...block, id: `toolu_${randomBytes(12).toString("hex")}`, name: names.get(block.name) ?? block.name }];
    });
    const place = wish.entries.filter(({ role }) => role === "assistant").length;
    if (blocks.length > 0) this.exchanges.set(markOf(place, blocks), { told, blocks: kept });
    return { ...reply, blocks };
  }

  dropReasoning(): void {
    for (const exchange of this.exchanges.values())
      exchange.blocks = exchange.blocks.filter(({ type }) => type !== "reasoning");
  }
}
