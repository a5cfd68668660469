import { readFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { redactText } from "../keys/redaction.ts";
import type { Project } from "../ports/workspace.ts";
import { type FileFault, isProblem } from "../protocol/index.ts";
import { readConfigFile } from "./config-file.ts";
import { defineServer } from "./definition.ts";
import { prefixOf } from "./names.ts";
import { faultOf, type McpServer } from "./server.ts";

const FILE = ".mcp.json";
/** A team's members see faults too, and the server's folders are no business of theirs. */
const OPERATORS_FILE = `$PROOFLOOP_HOME/${FILE}`;

export interface Sources {
  /** The data folder. */
  home: string;
  project: Pick<Project, "files" | "read" | "settings">;
  workerEnv: NodeJS.ProcessEnv;
  /** The keys that Proofloop holds, of which none may enter a sandbox. */
  keys: readonly string[];
}

type Listing = ReturnType<typeof readConfigFile>;

function unread(path: string, cause: string): Listing {
  return { entries: [], faults: [{ path, line: null, message: `No MCP server was read from it. ${cause}` }] };
}

const NONE: Listing = { entries: [], faults: [] };

function operatorsListing(home: string): Promise<Listing> {
  return readFile(join(home, FILE)).then(
    (bytes) => readConfigFile(OPERATORS_FILE, bytes),
    ({ code }: NodeJS.ErrnoException) =>
      code === "ENOENT" ? NONE : unread(OPERATORS_FILE, `Make it a file that Proofloop may read (${code}).`),
  );
}

/** People link the file to another client's copy. */
async function repositorysListing({ files, read }: Sources["project"]): Promise<Listing> {
  const bytes = await read(FILE);
  if (!bytes) return NONE;
  if (files.get(FILE)?.mode !== "120000") return readConfigFile(FILE, bytes);
  const target = posix.normalize(bytes.toString());
  const linked = await read(target);
  return linked ? readConfigFile(target, linked) : unread(FILE, "It is a link to no file of the repository.");
}

/** The operator's servers, then those of the base commit. A name that the operator uses is not the repository's to take. */
export async function loadServers(sources: Sources): Promise<{ servers: McpServer[]; faults: FileFault[] }> {
  const { home, project, workerEnv, keys } = sources;
  const [operators, repositorys] = await Promise.all([operatorsListing(home), repositorysListing(project)]);
  const faults = [...operators.faults, ...repositorys.faults];
  const servers: McpServer[] = [];
  if (operators.entries.length === 0 && operators.faults.length > 0) {
    // The file that could not be read may switch some of them off.
    const waiting = repositorys.entries.map((entry) =>
      faultOf(entry, `is left out until ${OPERATORS_FILE} is mended.`),
    );
    return { servers, faults: [...faults, ...waiting] };
  }
  const entries = [...operators.entries, ...repositorys.entries];
  for (const entry of entries) {
    const isOperators = operators.entries.includes(entry);
    const first = entries.find(({ name }) => prefixOf(name) === prefixOf(entry.name));
    if (first !== entry) {
      if (first?.path === entry.path)
        faults.push(faultOf(entry, "is named twice, and the first one holds. Rename one."));
      continue;
    }
    try {
      const server = defineServer(entry, { isOperators, projectEnv: project.settings.env, workerEnv });
      if (server?.way.type === "stdio" && redactText(server.way.line, keys) !== server.way.line) {
        faults.push(faultOf(entry, "is left out. It holds a key of Proofloop's, which may not enter a sandbox."));
      } else if (server) servers.push(server);
    } catch (error) {
      if (!isProblem(error)) throw error;
      faults.push(faultOf(entry, `is left out. ${error.message.slice(0, 1000)}`));
    }
  }
  return { servers, faults };
}
