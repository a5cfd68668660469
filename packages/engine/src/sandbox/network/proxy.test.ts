import { execFileSync } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import type { Sandbox } from "../../ports/sandbox.ts";
import { SandboxKind } from "../../protocol/index.ts";
import { temporaryFolder, writeFiles } from "../../testing/folders.ts";
import { describeKinds, openTestSandbox, runLine, testSandboxes } from "../../testing/sandboxes.ts";

const { PATH, HOME, DOCKER_HOST } = process.env;

/** Asks the sandbox's proxy for a URL, plainly or through CONNECT, and prints the status and the body or its hash. */
const CLIENT = `
const http = require("http");
const [how, address, upload] = process.argv.slice(2);
const [url, proxy] = [new URL(address), new URL(process.env.HTTPS_PROXY)];
async function show(response, body) {
  body = Buffer.concat(await body.toArray());
  const shown = body.length > 1000 ? require("crypto").createHash("sha1").update(body).digest("hex") : body;
  console.log(response.statusCode, String(shown).trim());
}
function send(options) {
  const request = http.request({ ...options, method: upload ? "POST" : "GET" }, (response) => show(response, response));
  request.end(upload && require("fs").readFileSync(upload));
}
const via = { host: proxy.hostname, port: proxy.port, agent: false };
if (how === "plain") send({ ...via, path: address });
else http.request({ ...via, method: "CONNECT", path: url.host }).end().on("connect", (response, socket, head) => {
  socket.unshift(head);
  if (response.statusCode === 200) send({ path: url.pathname, createConnection: () => socket });
  else show(response, socket);
});`;

async function serve(listener: RequestListener) {
  const seen: string[] = [];
  const server = createServer(listener).listen(0, "127.0.0.1");
  server.on("request", ({ url, headers }) => seen.push(`${url} ${JSON.stringify(headers)}`));
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { server, seen, port, host: `127.0.0.1:${port}` };
}

/** Made up anew in each run, so that no other registry can hold a package of this name. */
const PACKAGE = `@proofloop-test-${randomBytes(12).toString("hex")}/made-up`;

function serveRegistry() {
  const folder = temporaryFolder();
  const manifest = { name: PACKAGE, version: "1.0.0" };
  writeFiles(folder, { "package/package.json": JSON.stringify(manifest), "package/index.js": "module.exports = 42" });
  const tarball = execFileSync("tar", ["-czf", "-", "package"], { cwd: folder });
  return serve(({ url, headers }, response) => {
    const versions = { "1.0.0": { ...manifest, dist: { tarball: `http://${headers.host}/made-up.tgz` } } };
    const listing = JSON.stringify({ name: PACKAGE, "dist-tags": { latest: "1.0.0" }, versions });
    if (decodeURIComponent(url ?? "") === `/${PACKAGE}`) response.end(listing);
    else if (url === "/made-up.tgz") response.end(tarball);
    else response.writeHead(404).end();
  });
}

async function bothWays(sandbox: Sandbox, request: string) {
  const { head, refusedHosts } = await runLine(
    sandbox,
    `for how in plain connect; do node client.js $how ${request}; done`,
  );
  return { answers: head.trim().split("\n"), refusedHosts };
}

describeKinds(SandboxKind.options, (kind) => {
  test("npm installs from the worker's registry without its credentials, and another host is refused", async () => {
    const [registry, other, home] = [await serveRegistry(), await serveRegistry(), temporaryFolder()];
    const npmrc = `registry=http://me:made-up-secret@${registry.host}/\n//${registry.host}/:_authToken=made-up-secret\n`;
    writeFiles(home, { ".npmrc": npmrc });
    // Should the registry's setting get lost, npm's requests end at `other` and never reach a public one.
    const sandboxes = testSandboxes(kind, { env: { PATH, DOCKER_HOST, HOME: home, HTTPS_PROXY: other.host } });
    const sandbox = await openTestSandbox({ "package.json": "{}", "client.js": CLIENT }, sandboxes);
    expect((await runLine(sandbox, "echo $npm_config_registry")).head).toBe(`http://${registry.host}/\n`);
    const installed = await runLine(
      sandbox,
      `npm install --silent --ignore-scripts ${PACKAGE} && node -p 'require("${PACKAGE}")' && env`,
    );
    expect(installed).toMatchObject({ exitCode: 0, head: expect.stringMatching(/^42\n/), refusedHosts: [] });
    expect(installed.head + registry.seen).not.toMatch(/made-up-secret|authorization/);

    const refusal = expect.stringMatching(/^403 .*\.proofloop\/config\.yaml.*PROOFLOOP_SANDBOX_HOSTS/);
    const refused = await bothWays(sandbox, `http://${other.host}/`);
    expect(refused).toEqual({ answers: [refusal, refusal], refusedHosts: [other.host] });
    expect(other.seen).toEqual([]);
    expect((await runLine(sandbox, "true")).refusedHosts).toEqual([]);
  });

  test("large bodies pass both ways to a host that the operator lists", async () => {
    const echo = await serve(async (request, response) => response.end(Buffer.concat(await request.toArray())));
    const body = randomBytes(20_000_000);
    const sandbox = await openTestSandbox({ "client.js": CLIENT, body }, testSandboxes(kind, { hosts: [echo.host] }));
    const answer = `200 ${createHash("sha1").update(body).digest("hex")}`;
    expect(await bothWays(sandbox, `http://${echo.host}/ body`)).toEqual({
      answers: [answer, answer],
      refusedHosts: [],
    });
  });
});

describeKinds(["bubblewrap", "docker"], (kind) => {
  test("without the proxy, only the listed ports of the worker's loopback address answer", async () => {
    const [listed, other] = [
      await serve((_, response) => response.end()),
      await serve((_, response) => response.end()),
    ];
    const sandbox = await openTestSandbox({}, testSandboxes(kind, { hosts: [listed.host] }));
    const script = `fetch(process.argv[1]).then((r) => r.status, (e) => e.cause.code).then(console.log)`;
    const { head } = await runLine(
      sandbox,
      `for h in ${listed.host} ${other.host}; do node -e '${script}' http://$h; done`,
    );
    expect(head).toBe("200\nECONNREFUSED\n");
  });
});

test("a repository's host that leads to a private address needs the operator's word too", async () => {
  const { port, seen } = await serve((_, response) => response.end("inside"));
  const hosts = [`LocalHost:${port}`];
  const open = (operator: string[]) =>
    openTestSandbox({ "client.js": CLIENT }, testSandboxes("none", { hosts: operator }), { hosts });
  const refusal = expect.stringMatching(/^403 .*no public address.*PROOFLOOP_SANDBOX_HOSTS/);
  expect((await bothWays(await open([]), `http://localhost:${port}/`)).answers).toEqual([refusal, refusal]);
  expect(seen).toEqual([]);
  expect((await bothWays(await open(hosts), `http://localhost:${port}/`)).answers).toEqual([
    "200 inside",
    "200 inside",
  ]);
});

test("a listed host that is down gets a 502 that names it", async () => {
  const { server, host } = await serve(() => {});
  const sandbox = await openTestSandbox({ "client.js": CLIENT }, testSandboxes("none", { hosts: [host] }));
  server.on("connection", (socket) => socket.destroy());
  const { head } = await runLine(sandbox, `node client.js plain http://${host}/`);
  expect(head).toContain(`502 Proofloop could not reach ${host}`);
});

test("traffic takes the worker's own proxy, whose password stays outside, unless NO_PROXY says otherwise", async () => {
  const origin = await serve((_, response) => response.end("origin"));
  const upstream = await serve((_, response) => response.end("upstream"));
  upstream.server.on("connect", ({ url, headers }, socket) => {
    upstream.seen.push(`${url} ${JSON.stringify(headers)}`);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(connect(origin.port, "127.0.0.1")).pipe(socket);
  });
  const proxy = `http://me:made%40up@${upstream.host}`;
  const open = (NO_PROXY: string) => {
    const env = { PATH, HOME, NO_PROXY, HTTP_PROXY: proxy, HTTPS_PROXY: proxy };
    return openTestSandbox({ "client.js": CLIENT }, testSandboxes("none", { env, hosts: [origin.host] }));
  };
  expect((await bothWays(await open("127.0.0.1"), `http://${origin.host}/`)).answers).toEqual([
    "200 origin",
    "200 origin",
  ]);
  expect(upstream.seen).toEqual([]);

  const sandbox = await open("");
  expect((await bothWays(sandbox, `http://${origin.host}/`)).answers).toEqual(["200 upstream", "200 origin"]);
  const login = expect.stringContaining(`Basic ${btoa("me:made@up")}`);
  expect(upstream.seen).toEqual([login, login]);
  expect((await runLine(sandbox, "env")).head).not.toContain("made%40up");
});
