import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import type { FileFault } from "../protocol/index.ts";
import { faultOf, type Place } from "./server.ts";

const MOST_BYTES = 256 * 1024;
const MOST_SERVERS = 20;
const FORM = 'Write it as { "mcpServers": { "NAME": { "command": … } } }.';

export interface Entry extends Place {
  value: unknown;
}

function membersOf(object: Node): { key: Node; value: Node }[] {
  return (object.children ?? []).flatMap(({ children: [key, value] = [] }) => (key && value ? { key, value } : []));
}

function inWords({ error }: ParseError): string {
  return printParseErrorCode(error)
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase();
}

/** The servers that an `.mcp.json` names, not yet checked. */
export function readConfigFile(path: string, bytes: Buffer): { entries: Entry[]; faults: FileFault[] } {
  const broken = (line: number | null, message: string): ReturnType<typeof readConfigFile> => ({
    entries: [],
    faults: [{ path, line, message: `No MCP server was read from it. ${message}` }],
  });
  if (bytes.length > MOST_BYTES) return broken(null, `It is over ${MOST_BYTES / 1024} KiB. Shorten it.`);
  const text = new TextDecoder().decode(bytes);
  const lineOf = ({ offset }: { offset: number }): number => text.slice(0, offset).split(/\r\n?|\n/).length;
  try {
    const errors: ParseError[] = [];
    const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (errors[0]) return broken(lineOf(errors[0]), `It is not JSON in UTF-8 (${inWords(errors[0])}). Correct it.`);
    if (!root || root.children?.length === 0) return { entries: [], faults: [] };
    const list = membersOf(root).findLast(({ key }) => /^(mcp_?)?servers$/i.test(key.value))?.value;
    if (list?.type !== "object") return broken(lineOf(list ?? root), `It has no object "mcpServers". ${FORM}`);
    const members = membersOf(list);
    const entries = members
      .slice(0, MOST_SERVERS + 1)
      .map(({ key, value }): Entry => ({ name: key.value, path, line: lineOf(key), value: getNodeValue(value) }));
    const excess = `and those after it are left out: a file may name ${MOST_SERVERS}. Remove some.`;
    return {
      entries: entries.slice(0, MOST_SERVERS),
      faults: entries.slice(MOST_SERVERS).map((entry) => faultOf(entry, excess)),
    };
  } catch (error) {
    if (error instanceof RangeError) return broken(null, `It is nested too deeply. ${FORM}`);
    throw error;
  }
}
