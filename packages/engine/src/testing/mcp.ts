import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { onTestFinished } from "vitest";

export const REFERENCE_SERVER = createRequire(import.meta.url).resolve(
  "@modelcontextprotocol/server-everything/dist/index.js",
);

/** It would listen on a fixed port of every address. */
const ON_LOOPBACK = `import { Server } from "node:net";
const { listen } = Server.prototype;
Server.prototype.listen = function () {
  return listen.call(this, 0, "127.0.0.1", () => process.send(this.address().port));
};`;

/** The protocol's reference server over HTTP, until the current test ends. Gives its URL. */
export async function serveReference(type: "http" | "sse", env: Record<string, string> = {}): Promise<string> {
  const preload = `data:text/javascript,${encodeURIComponent(ON_LOOPBACK)}`;
  const child = spawn(
    process.execPath,
    ["--import", preload, REFERENCE_SERVER, type === "http" ? "streamableHttp" : "sse"],
    { env, stdio: ["ignore", "ignore", "ignore", "ipc"] },
  );
  onTestFinished(() => void child.kill("SIGKILL"));
  const [port] = await once(child, "message");
  return `http://127.0.0.1:${port}/${type === "http" ? "mcp" : "sse"}`;
}

/**
 * The source of a stdio server for what the reference server never does. It lists one tool to a page, logs to its
 * output, and runs the shell command that a call gives it.
 */
export const SHELL_SERVER = `const { execSync } = require("node:child_process");
const { existsSync, writeFileSync } = require("node:fs");
const names = ["run", "files.read/all", ...(existsSync(process.env.HOME + "/shrunk") ? [] : ["passing"])];
const answers = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "shell", version: "1" } }),
  "tools/list": ({ cursor = "0" } = {}) => ({
    tools: [{ name: names[cursor], inputSchema: { type: "object" } }],
    nextCursor: names[+cursor + 1] && String(+cursor + 1),
  }),
  "tools/call": ({ arguments: { command } }) => ({
    content: [{ type: "text", text: execSync(command, { shell: "bash" }).toString() }],
  }),
};
writeFileSync("server.cache", "");
console.log('Listening.\\n{"level":"info"}');
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const send = (answer) => id === undefined || console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
  try {
    send({ result: answers[method]?.(params) });
  } catch ({ message }) {
    send({ error: { code: -32602, message } });
  }
});
`;
