import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { createAddressPolicy } from "../policy/addresses.ts";
import { onLoopback } from "../testing/loopback.ts";
import { SHELL_SERVER, serveReference } from "../testing/mcp.ts";
import { openTestSandbox, uniqueSleep } from "../testing/sandboxes.ts";
import { openSession } from "./session.ts";

const signal = new AbortController().signal;
const USUAL = { name: "one", id: "1", isOperators: false, startMs: 60_000, callMs: 60_000, secrets: [] };

async function open(way, { sandbox, trusted = [], ...server }) {
  const addresses = createAddressPolicy(trusted.map((url) => ({ host: "127.0.0.1", port: Number(new URL(url).port) })));
  const session = await openSession({ ...USUAL, way, ...server }, { sandbox: async () => sandbox, addresses, signal });
  onTestFinished(() => session.close?.());
  return session;
}

const stdio = (line) => ({ type: "stdio", line });
const http = (url, headers = {}) => ({ type: "http", url, headers });

const RESULTS = {
  initialize: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "a", version: "1" } },
  "tools/list": { tools: [{ name: "a", inputSchema: { type: "object" } }] },
};
const answerTo = (id, method) => `data: ${JSON.stringify({ jsonrpc: "2.0", id, result: RESULTS[method] })}\n\n`;

async function serve(handler) {
  const { url, close } = await onLoopback(createServer(handler));
  onTestFinished(close);
  return `${url}/`;
}

test("every page of tools is listed, and a call that is late or cancelled ends the server with all its work", async () => {
  const sandbox = await openTestSandbox({ "server.js": SHELL_SERVER });
  const { sleep, alive } = uniqueSleep();
  const session = await open(stdio("node server.js"), { sandbox });
  expect(session.tools.map(({ name }) => name)).toEqual(["run", "files.read/all", "passing"]);
  expect(await session.call(session.tools[0], { command: "exit 4" }, signal)).toEqual({
    refused: expect.stringContaining("Command failed: exit 4"),
  });
  const stopper = new AbortController();
  const cancelled = session.call(session.tools[0], { command: sleep }, stopper.signal);
  await expect.poll(alive).toBe(1);
  stopper.abort();
  await expect(cancelled).rejects.toThrow("aborted");
  expect([alive(), session.isOpen()]).toEqual([0, false]);

  const hasty = await open(stdio("node server.js"), { sandbox, callMs: 100 });
  expect((await hasty.call(hasty.tools[0], { command: sleep }, signal)).lost).toContain("within 0.1 seconds");
  expect([alive(), hasty.isOpen()]).toEqual([0, false]);
});

test("a server that does not start says why, without its secrets", async () => {
  const sandbox = await openTestSandbox();
  const failure = async (line, server = {}) => (await open(stdio(line), { sandbox, ...server })).failure;
  expect(await failure("no-such-server")).toMatch(/code 127.*no-such-server: command not found/s);
  expect(await failure("echo bad made-up-secret-value >&2", { secrets: ["made-up-secret-value"] })).toMatch(
    /bad \[key removed\]$/,
  );
  expect(await failure("cat >/dev/null", { startMs: 100 })).toBe("It gave no answer within 0.1 seconds.");
  expect(await failure("yes")).toContain("20000 lines for one request");
  expect(await failure("cat /dev/zero")).toContain("over 16777216 bytes");
});

test("a repository's URL reaches a private address only if that is listed, and no redirect leads to another", async () => {
  const seen = [];
  const inner = await serve((request, response) => {
    seen.push(request.headers.authorization);
    response.writeHead(401).end();
  });
  const outer = await serve((_request, response) => response.writeHead(307, { location: inner }).end());
  expect((await open(http(inner), {})).failure).toContain("PROOFLOOP_TRUSTED_HOSTS");
  expect((await open(http(inner.replace("127.0.0.1", "localhost")), {})).failure).toContain("no public address");
  expect((await open(http(outer), { trusted: [outer] })).failure).toContain("not followed");
  expect(seen).toEqual([]);
  expect((await open(http(inner, { Authorization: "a" }), { trusted: [inner] })).failure).toContain("HTTP 401");
  await open(http(inner, { Authorization: "b" }), { isOperators: true });
  expect(seen).toEqual(["a", "b"]);
});

test("a call whose stream breaks off is lost at once, and is not sent again", async () => {
  const methods = [];
  const url = await serve(async (request, response) => {
    const { id, method } = await json(request);
    methods.push(method);
    response.writeHead(id === undefined ? 202 : 200, { "content-type": "text/event-stream" });
    response.end(RESULTS[method] && answerTo(id, method));
  });
  const session = await open(http(url), { isOperators: true });
  expect(await session.call(session.tools[0], {}, signal)).toEqual({ lost: "It ended." });
  expect(methods).toEqual(["initialize", "notifications/initialized", "tools/list", "tools/call"]);
});

test("the reference server answers over the older SSE transport, which its entry need not name", async () => {
  const session = await open(http(await serveReference("sse")), { isOperators: true });
  const echo = session.tools.find(({ name }) => name === "echo");
  expect((await session.call(echo, { message: "é" }, signal)).result.content).toEqual([
    { type: "text", text: "Echo: é" },
  ]);
});

test("a server of the older transport that answers a handshake with 400 is found too", async () => {
  const streams = [];
  const url = await serve(async (request, response) => {
    if (request.method === "GET") {
      streams.push(response.writeHead(200, { "content-type": "text/event-stream" }));
      return response.write("event: endpoint\ndata: /?session=1\n\n");
    }
    if (request.url === "/") return response.writeHead(400).end("A session is required");
    const { id, method } = await json(request);
    response.writeHead(202).end();
    if (RESULTS[method]) streams[0].write(answerTo(id, method));
  });
  expect(await open(http(url), { isOperators: true })).toMatchObject({ tools: [{ name: "a" }] });
});
