import { describe, expect, test } from "vitest";
import { KEY, startHarness, TARGETS } from "../testing/models/harness.ts";

const { anthropic, responses, chat } = TARGETS;
const failing = (kind, message) => ({ kind, message: expect.stringMatching(message) });
const work = { text: "Writing.", calls: [{ name: "write", input: { path: "a", content: "b" } }] };

describe.each(Object.entries({ anthropic, responses, chat }))("%s", (_name, target) => {
  test.each([
    ["cut_stream", /broke off/],
    ["dropped_connection", /hung up/],
    ["error_after_200", /overloaded or had an error/],
  ])("%s is no reply, and is worth another try", async (fault, message) => {
    const { failure, standIn } = await startHarness(target, { script: () => ({ ...work, fault }) });
    expect(await failure()).toMatchObject(failing("transient", message));
    expect(standIn.requests).toHaveLength(1);
  });

  test.each([
    ["keep-alives", () => ({ ...work, fault: "keep_alives" })],
    ["no answer at all", () => new Promise(() => {})],
  ])("the idle limit ends %s", async (_what, script) => {
    const { failure } = await startHarness(target, { idleMs: 300, script });
    expect(await failure()).toMatchObject(failing("transient", /wrote nothing for 0.3 seconds/));
  });

  test.each([
    [
      { status: 429, retryAfter: 2 },
      { ...failing("transient", /limiting the rate/), retryAfterMs: 2000 },
    ],
    [
      { status: 429, headers: { "retry-after-ms": "250" } },
      { kind: "transient", retryAfterMs: 250 },
    ],
    [
      { status: 429, message: "Too many tokens per minute" },
      { kind: "transient", retryAfterMs: null },
    ],
    [{ status: 429, retryAfter: 3 * 86_400 }, failing("fatal", /wait of 72 hours/)],
    [{ status: 503, headers: { "retry-after": "Fri, 01 Jan 2100 00:00:00 GMT" } }, failing("fatal", /wait of/)],
    [{ status: 529 }, failing("transient", /overloaded/)],
    [{ status: 502, body: "<h1>Bad\ngateway</h1>" }, failing("transient", /Bad gateway/)],
    [{ status: 402 }, failing("fatal", /Add credit/)],
    [{ status: 400, message: "Your credit balance is too low" }, failing("fatal", /Add credit/)],
    [{ status: 429, body: { error: { type: "insufficient_quota", message: "No." } } }, failing("fatal", /Add credit/)],
    [
      { status: 429, body: { error: { details: { error_code: "enforced_spend_limit_reached" } } } },
      failing("fatal", /Add credit/),
    ],
    [{ status: 403 }, failing("fatal", /permissions/)],
    [{ status: 413 }, failing("too_long", /too long/)],
    [
      { status: 400, message: "gemma does not support tools" },
      failing("fatal", /choose another model.*does not support tools/),
    ],
    [{ status: 200, body: "<html>Sign in</html>" }, failing("fatal", /web page. Check the base URL/)],
    [{ status: 200, body: { hello: "world" } }, failing("transient", /not in the \w+ format/)],
    [{ status: 200, body: { error: { message: "Out of memory" } } }, failing("transient", /Out of memory/)],
  ])("explains %j", async (httpError, expected) => {
    const { failure, standIn } = await startHarness(target, { script: () => ({ httpError }) });
    expect(await failure()).toMatchObject(expected);
    expect(standIn.requests).toHaveLength(1);
  });

  test("names a wrong key, a missing one and a damaged one", async () => {
    const { failure, connection } = await startHarness(target, { key: "another" });
    expect(await failure()).toMatchObject(failing("fatal", /did not accept the API key[^:]*$/));
    connection.key = null;
    expect(await failure()).toMatchObject(failing("fatal", /needs an API key/));
    connection.key = "sk-abc\ndef…";
    expect(await failure()).toMatchObject(failing("fatal", /^The API key holds.*Copy it again.$/));
  });

  test.each([KEY, btoa(KEY), "sk-made****d8e3", `${"x".repeat(385)} ${KEY}`])(
    "hides a key that is echoed (%#)",
    async (echo) => {
      const { failure } = await startHarness(target, {
        script: () => ({ httpError: { status: 500, message: `For ${echo}` } }),
      });
      expect((await failure()).message).toMatch(/ \[key\]$/);
    },
  );

  test("names an unknown model", async () => {
    const { failure } = await startHarness(target, { models: ["other"] });
    expect(await failure()).toMatchObject(failing("fatal", `does not know the model "${target.model.id}"`));
  });

  test("names a server that is down", async () => {
    const { failure, standIn } = await startHarness(target);
    await standIn.close();
    expect(await failure()).toMatchObject(failing("transient", /could not be reached.*ECONNREFUSED.*is running/));
  });

  test("names a server that doesn't speak HTTPS", async () => {
    const { failure, connection } = await startHarness(target);
    connection.url = connection.url.replace("http:", "https:");
    expect(await failure()).toMatchObject(failing("fatal", /serves HTTPS/));
  });

  test("learns an output limit from the server's complaint", async () => {
    const httpError = { status: 400, message: "max_tokens is too large: 30000. This model supports at most 8192." };
    const script = ({ maxOutputTokens }) => (maxOutputTokens > 8192 ? { httpError } : { text: "Done." });
    const { failure, reply, standIn } = await startHarness(target, { gateway: true, script });
    expect(await failure({ maxOutputTokens: 30_000 })).toMatchObject({ kind: "transient", retryAfterMs: 0 });
    await reply({ maxOutputTokens: 30_000 });
    expect(standIn.requests[1].maxOutputTokens).toBe(8192);
  });
});

test.each(Object.entries(TARGETS))("%s: a prompt over the window is too long", async (_name, target) => {
  const { failure } = await startHarness(target, { contextWindow: 20 });
  expect((await failure()).kind).toBe("too_long");
});

test.each(["mistral", "gemini"])("reads the cause out of %s's own error body", async (name) => {
  const { failure } = await startHarness(TARGETS[name], {
    script: () => ({ httpError: { status: 400, message: "No way." } }),
  });
  expect((await failure()).message).toMatch(/\(HTTP 400\): No way.$/);
});

test.each([
  (url) => url.replace("http://", ""),
  (url) => url.replace("//", "//me:secret@"),
  (url) => `${url}?key=secret`,
])("refuses a URL that can't be used, without repeating it (%#)", async (spoil) => {
  const { failure, connection } = await startHarness(chat);
  connection.url = spoil(connection.url);
  expect(await failure()).toMatchObject(failing("fatal", /^The model server's URL(?!.*secret)/));
});

const inStream = (error) => ({ status: 200, body: { error } });
const overQuota = (limit, quotaId) => {
  const message = `Quota exceeded for metric: free_tier_requests, limit: ${limit}, model: m\nPlease retry in 33.82s.`;
  return { status: 429, body: [{ error: { code: 429, message, details: [{ violations: [{ quotaId }] }] } }] };
};
const tooLarge = "Request too large for m in organization o on tokens per min (TPM): Limit 200000, Requested 208334.";

test.each([
  [
    "anthropic",
    { status: 400, message: "anthropic-workspace-id is required when authenticating with an identity-linked API key" },
    failing("fatal", /make a key that is scoped to one workspace/),
  ],
  ["responses", { status: 429, message: tooLarge }, { kind: "too_long", window: undefined }],
  ["responses", inStream({ code: "rate_limit_exceeded", message: tooLarge }), { kind: "too_long" }],
  ...Object.entries({ "28ms": 28, "11.5s": 11_500, "1m12s": 72_000 }).map(([wait, retryAfterMs]) => [
    "responses",
    inStream({ code: "rate_limit_exceeded", message: `Rate limit reached. Please try again in ${wait}.` }),
    { kind: "transient", retryAfterMs },
  ]),
  ["gemini", overQuota(5, "RequestsPerMinutePerModel"), { kind: "transient", retryAfterMs: 33_820 }],
  [
    "gemini",
    overQuota(20, "RequestsPerDayPerModel"),
    { ...failing("fatal", /today's quota/), retryAfterMs: expect.any(Number) },
  ],
  ["gemini", overQuota(0, "RequestsPerDayPerModel"), failing("fatal", /Add credit/)],
  ["gemini", { status: 429, message: "Your prepayment credits are depleted." }, failing("fatal", /Add credit/)],
  [
    "gemini",
    {
      status: 200,
      body: { choices: [{ message: {}, finish_reason: "function_call_filter: MALFORMED_FUNCTION_CALL" }] },
    },
    failing("transient", /wrote a tool call.*MALFORMED/),
  ],
  [
    "chat",
    { status: 400, body: { error: { code: "tool_use_failed", type: "invalid_request_error", message: "No." } } },
    failing("transient", /wrote a tool call/),
  ],
  [
    "xai",
    { status: 403, body: { error: "Your newly created team doesn't have any credits yet." } },
    failing("fatal", /Add credit/),
  ],
  [
    "openrouter",
    { status: 400, body: { error: { message: "Provider returned error", metadata: { raw: "The real cause." } } } },
    failing("fatal", /Provider returned error: The real cause.$/),
  ],
])("%s's own words are understood: %j", async (name, httpError, expected) => {
  const { failure } = await startHarness(TARGETS[name], { script: () => ({ httpError }) });
  expect(await failure()).toMatchObject(expected);
});
