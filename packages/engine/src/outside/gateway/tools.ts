import type { Duplex } from "node:stream";
import { Server } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import type { ToolOffer } from "../../protocol/index.ts";
import type { Terms } from "../drivers/driver.ts";
import { type Audience, SERVER_NAME } from "../moves.ts";

const MOST_MESSAGE_BYTES = 1024 * 1024;

/** Every agent can start an MCP server that speaks over its standard streams, and every sandbox has bash. */
export function toolServerAt(port: number, key: string): Terms["toolServer"] {
  const greeting = String.raw`GET /mcp HTTP/1.1\r\nHost: gateway\r\nConnection: Upgrade\r\nUpgrade: mcp\r\nX-Api-Key: %s\r\n\r\n`;
  const script = `exec 3<>/dev/tcp/127.0.0.1/${port}; printf '${greeting}' "$PROOFLOOP_TURN" >&3; cat <&3 & exec cat >&3`;
  return { command: "/usr/bin/env", args: ["bash", "-c", script], env: { PROOFLOOP_TURN: key } };
}

/** The engine's tools over MCP. Their input is passed on unchecked, since each tool mends and judges its own. */
export function serveTools(stream: Duplex, offers: ToolOffer[], audience: Audience): void {
  const tools = offers.map((offer) => ({ ...offer, inputSchema: { ...offer.inputSchema, type: "object" as const } }));

  function createServer(): Server {
    const server = new Server({ name: SERVER_NAME, version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", () => ({ tools }));
    server.setRequestHandler(
      "tools/call",
      ({ params }, { mcpReq }) =>
        new Promise((resolve) =>
          audience.hear({
            kind: "tool",
            name: params.name,
            input: params.arguments,
            gone: mcpReq.signal,
            answer: ({ text, isError }) => resolve({ content: [{ type: "text", text }], isError }),
          }),
        ),
    );
    return server;
  }

  serveStdio(createServer, {
    transport: new StdioServerTransport(stream, stream, { maxBufferSize: MOST_MESSAGE_BYTES }),
  });
}
