import dns from "node:dns";
import { createServer } from "node:http";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { onLoopback } from "../testing/loopback.ts";
import { KEY, startHarness, TARGETS } from "../testing/models/harness.ts";

const { anthropic, responses, chat } = TARGETS;

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

/** A proxy that notes where it is asked to go, and goes nowhere. */
async function startProxy() {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    response.writeHead(403).end();
  }).on("connect", (request, socket) => {
    asked.push(request.url);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  const { url, close } = await onLoopback(server);
  onTestFinished(close);
  for (const name of ["http_proxy", "https_proxy", "no_proxy", "NO_PROXY"]) vi.stubEnv(name, undefined);
  for (const name of ["HTTP_PROXY", "HTTPS_PROXY"]) vi.stubEnv(name, url);
  return asked;
}

test("a proxy is used for other hosts, but not for loopback or those in NO_PROXY", async () => {
  const asked = await startProxy();
  vi.stubEnv("NO_PROXY", "near.test");
  const { reply, failure, connection } = await startHarness(chat);
  // Every name leads to the stand-in, so nothing leaves this machine whichever way a request goes.
  vi.spyOn(dns, "lookup").mockImplementation((_name, _options, found) =>
    setImmediate(found, null, [{ address: "127.0.0.1", family: 4 }]),
  );
  const { port } = new URL(connection.url);
  await reply();
  connection.url = `http://near.test:${port}/v1`;
  await reply();
  expect(asked).toEqual([]);
  connection.url = `https://far.test:${port}/v1`;
  expect((await failure()).message).toMatch(/proxy settings/);
  expect(asked).toEqual([`far.test:${port}`]);
});

describe.each(Object.entries({ anthropic, responses, chat }))("%s", (_name, target) => {
  test("takes nothing from the SDKs' variables", async () => {
    const other = await startHarness(target);
    for (const vendor of ["ANTHROPIC", "OPENAI"]) {
      for (const name of ["API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"])
        vi.stubEnv(`${vendor}_${name}`, "from-shell");
      vi.stubEnv(`${vendor}_BASE_URL`, other.connection.url);
      vi.stubEnv(`${vendor}_CUSTOM_HEADERS`, "x-extra: from-shell\nAuthorization: from-shell");
    }
    const { reply, standIn } = await startHarness(target);
    await reply();
    expect(standIn.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
    expect(JSON.stringify(standIn.requests[0].headers)).not.toContain("from-shell");
    expect(process.env.OPENAI_CUSTOM_HEADERS).toContain("from-shell");
  });

  test("doesn't follow a redirect", async () => {
    const other = await startHarness(target);
    const httpError = { status: 307, headers: { location: `${other.standIn.url}/v1/messages` } };
    const { failure } = await startHarness(target, { script: () => ({ httpError }) });
    expect(await failure()).toMatchObject({ kind: "fatal", message: expect.stringContaining("redirect") });
    expect([other.standIn.requests, other.standIn.rejections]).toEqual([[], []]);
  });
});
