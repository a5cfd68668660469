import type { McpServer } from "./server.ts";
import type { Reach, Session } from "./session.ts";

/** The sessions of one lease, whose effects use it one at a time. */
export interface McpPool {
  isOpen(server: McpServer): boolean;
  /** Opens one unless there is one that lives, for this very definition. */
  sessionOf(server: McpServer, reach: Reach): Promise<Session | { failure: string }>;
  close(): Promise<void>;
}

export function createMcpPool(): McpPool {
  const byName = new Map<string, { id: string; session: Session }>();

  function living({ name, id }: McpServer): Session | null {
    const held = byName.get(name);
    return held?.id === id && held.session.isOpen() ? held.session : null;
  }

  async function open(server: McpServer, reach: Reach): ReturnType<McpPool["sessionOf"]> {
    await byName.get(server.name)?.session.close();
    // Only here, so that a task with no server never loads the client library.
    const { openSession } = await import("./session.ts");
    const session = await openSession(server, reach);
    if (!("failure" in session)) byName.set(server.name, { id: server.id, session });
    return session;
  }

  return {
    isOpen: (server) => living(server) !== null,
    sessionOf: async (server, reach) => living(server) ?? open(server, reach),
    async close() {
      const held = [...byName.values()];
      byName.clear();
      await Promise.all(held.map(({ session }) => session.close()));
    },
  };
}
