import type { FileFault } from "../protocol/index.ts";

/** How a server is reached, with its variables filled in. `line` is for bash. */
export type Way =
  { type: "stdio"; line: string } | { type: "http" | "sse"; url: string; headers: Record<string, string> };

/** Where a server is defined. */
export interface Place {
  name: string;
  path: string;
  line: number;
}

export interface McpServer extends Place {
  /** Changes with its name and its way. */
  id: string;
  isOperators: boolean;
  way: Way;
  startMs: number;
  callMs: number;
  /** Blanked from all that it says. */
  secrets: string[];
}

const NAME_CHARACTERS_SHOWN = 100;

/** `what` goes on from the server's name, as a sentence for a person. */
export function faultOf({ name, path, line }: Place, what: string): FileFault {
  return { path, line, message: `The MCP server ${JSON.stringify(name.slice(0, NAME_CHARACTERS_SHOWN))} ${what}` };
}
