import { loadServers } from "../../mcp/load-servers.ts";
import type { McpServer } from "../../mcp/server.ts";
import type { Session } from "../../mcp/session.ts";
import type { EffectContext } from "../effect-context.ts";

export async function serversOf({ state, parts, resources }: EffectContext): ReturnType<typeof loadServers> {
  const project = await resources.project(state);
  return loadServers({ home: parts.home, project, workerEnv: process.env, keys: parts.keychain.allKeys() });
}

/** Starts or contacts those that have no living session, side by side. */
export async function openSessions(
  servers: McpServer[],
  { state, parts, resources, record, signal }: EffectContext,
): Promise<{ server: McpServer; session: Session | { failure: string } }[]> {
  const isInSandbox = ({ way }: McpServer): boolean => way.type === "stdio";
  const bench = servers.some(isInSandbox) ? await resources.bench(state) : null;
  const isStarting = servers.some((server) => isInSandbox(server) && !resources.mcp.isOpen(server));
  // A server may be one of the project's own dependencies.
  if (isStarting) await bench?.workspace.setUp({ signal, watch: record.watch("setup") });

  const reach = {
    sandbox: async () => (await resources.benchAsItIs(state)).workspace.sandbox,
    addresses: parts.addresses,
    signal,
  };
  const openings = servers.map(async (server) => ({ server, session: await resources.mcp.sessionOf(server, reach) }));
  // None may still be opening when the lease closes the pool.
  await Promise.allSettled(openings);
  const opened = await Promise.all(openings);

  // The caches and logs that a server makes as it starts are nobody's work, but where a person types, a file may be theirs.
  if (isStarting && bench?.typedAt === 0) {
    await bench.snapshot({ newFilesAreGenerated: true });
    await bench.follow(state);
  }
  return opened;
}
