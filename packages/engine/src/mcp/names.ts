import { createHash } from "node:crypto";

// A name depends on its server and tool alone, so any worker can find the tool again from the name in the log.

export const MCP_PREFIX = "mcp__";
/** Every provider takes `[a-zA-Z0-9_-]` up to this length. */
const NAME_CHARACTERS = 64;
const SERVER_CHARACTERS = 24;
const HASH_CHARACTERS = 6;

function fitted(name: string, { allowed, most }: { allowed: RegExp; most: number }): string {
  if (allowed.test(name) && name.length <= most) return name;
  const hash = createHash("sha256").update(name).digest("hex").slice(0, HASH_CHARACTERS);
  const words = name.slice(0, most - HASH_CHARACTERS - 1).match(/[A-Za-z0-9-]+/g) ?? [];
  return [...words, hash].join("_");
}

/** What the names of a server's tools begin with. No server's prefix begins another's. */
export function prefixOf(server: string): string {
  return `${MCP_PREFIX}${fitted(server, { allowed: /^[A-Za-z0-9-]+(_[A-Za-z0-9-]+)*$/, most: SERVER_CHARACTERS })}__`;
}

export function offeredName(server: string, tool: string): string {
  const prefix = prefixOf(server);
  return prefix + fitted(tool, { allowed: /^[\w-]+$/, most: NAME_CHARACTERS - prefix.length });
}
