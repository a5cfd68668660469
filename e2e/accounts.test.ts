import { once } from "node:events";
import { get } from "node:http";
import { expect, test } from "vitest";
import { KEY } from "./support/agents.ts";
import { createClient } from "./support/client.ts";
import { useStage } from "./support/stage.ts";
import { addMember, cookiesOf, ISSUER, issueJwt, PASSWORD } from "./support/users.ts";

const REQUESTS_PER_MINUTE = 200;

const stage = useStage(({ url }) => ({
  ...ISSUER,
  PROOFLOOP_ANTHROPIC_URL: url,
  PROOFLOOP_ALLOWED_HOSTS: "Proofloop.example.test",
  PROOFLOOP_REQUESTS_PER_MINUTE: `${REQUESTS_PER_MINUTE}`,
}));

const post = (path, body, headers) =>
  fetch(`${stage.product.url}/api${path}`, { method: "POST", headers, body: JSON.stringify(body) });
const statusWith = async (cookie) => (await fetch(`${stage.product.url}/api/me`, { headers: { cookie } })).status;
const invite = (email) => stage.product.call("POST /invitations", { email });
const join = ({ secret }, password = PASSWORD) => post("/join", { invitation: secret, name: "Member", password });

test("an invitation is the only way in, and works once", async () => {
  const [withdrawn, open] = [await invite("late@example.test"), await invite(" First@Example.test ")];
  await stage.product.call(`DELETE /invitations/${withdrawn.id}`);
  expect((await join(open, "short")).status).toBe(400);
  const statuses = await Promise.all(
    [open, open, withdrawn, { secret: "guess" }].map(async (one) => (await join(one)).status),
  );
  expect(statuses.sort()).toEqual([200, 401, 401, 401]);
  expect((await post("/auth/sign-up/email", { email: "x@example.test", name: "X", password: PASSWORD })).status).toBe(
    404,
  );
  expect(await stage.product.call("GET /members")).toMatchObject({
    members: [{ email: "first@example.test", trustLevel: "builder" }],
    invitations: [],
  });
});

test("a member signs in and out, and a new invitation sets a new password and ends old sign-ins", async () => {
  const email = "second@example.test";
  const { cookie: old, id } = await addMember(stage.product, email);
  const signIn = (password, headers) => post("/login", { email, password }, headers);
  expect([(await signIn("wrong")).status, (await signIn(PASSWORD, { origin: "http://127.0.0.1:1" })).status]).toEqual([
    401, 403,
  ]);
  const cookie = cookiesOf(await signIn(PASSWORD));
  expect(await statusWith(cookie)).toBe(200);
  await post("/logout", {}, { cookie });
  expect([await statusWith(cookie), await statusWith(old)]).toEqual([401, 200]);

  await join(await invite(email), "another made-up password");
  expect([await statusWith(old), (await signIn(PASSWORD)).status]).toEqual([401, 401]);
  expect((await stage.product.call("GET /members")).members).toContainEqual(expect.objectContaining({ id, email }));
});

test("a token follows its member's trust, and ends when it is revoked or the member is removed", async () => {
  const member = await addMember(stage.product, "third@example.test");
  const { id, secret } = await member.call("POST /tokens", { name: "spare" });
  expect(JSON.stringify(await member.call("GET /tokens"))).not.toContain(secret);
  await member.call(`DELETE /tokens/${id}`);
  expect(await createClient(stage.product.url, secret).call("GET /me")).toMatchObject({ httpStatus: 401 });

  await member.settled(await member.start({ task: "Waits for a key." }));
  await stage.product.call(`PATCH /members/${member.id}`, { trustLevel: "observer" });
  expect(await member.call("POST /agent/task", { task: "x" })).toMatchObject({ httpStatus: 403 });
  await stage.product.call(`DELETE /members/${member.id}`);
  expect([(await member.call("GET /me")).httpStatus, await statusWith(member.cookie)]).toEqual([401, 401]);
  expect(await (await stage.product.request("/metrics")).text()).toContain('proofloop_tasks{status="cancelled"} 1\n');
});

test("the owner can delete a member's tasks, with the member or later, and nobody else's", async () => {
  const { product } = stage;
  const [first, second] = [
    await addMember(product, "now@example.test"),
    await addMember(product, "later@example.test"),
  ];
  async function taskCount() {
    const counts = (await (await product.request("/metrics")).text()).matchAll(/^proofloop_tasks\{.* (\d+)$/gm);
    return [...counts].reduce((sum, [, count]) => sum + Number(count), 0);
  }
  const remove = async (id, query = "?tasks=delete") =>
    (await product.call(`DELETE /members/${id}${query}`)).httpStatus;
  const before = await taskCount();
  await first.call("POST /batches", { tasks: [{ task: "One." }, { task: "Two." }] });
  for (const client of [second, product]) await client.settled(await client.start({ task: "Waits for a key." }));

  expect([await remove(first.id, "?tasks=all"), await remove("owner"), await taskCount()]).toEqual([
    400,
    404,
    before + 4,
  ]);
  expect([await remove(first.id), await taskCount()]).toEqual([200, before + 2]);
  expect([await remove(second.id, ""), await taskCount()]).toEqual([200, before + 2]);
  expect([await remove(second.id), await taskCount(), await remove(second.id)]).toEqual([200, before + 1, 404]);
});

test("a saved key serves only its user, and only the owner may name a private provider", async () => {
  const [saver, other] = [
    await addMember(stage.product, "fourth@example.test"),
    await addMember(stage.product, "fifth@example.test"),
  ];
  expect(await saver.call("POST /keys", { provider: "anthropic", key: KEY })).toMatchObject({ httpStatus: 200 });
  const endOf = async (client) => (await client.settled(await client.start({ task: "x", workflow: "quick" }))).status;
  expect([await endOf(saver), await endOf(other), await endOf(stage.product)]).toEqual([
    "complete",
    "awaiting_input",
    "awaiting_input",
  ]);
  expect((await other.call("GET /keys")).keys).toEqual([]);

  const local = { provider: "local", url: `${stage.agents.url}/v1`, key: KEY, model: "any" };
  expect(await other.call("POST /keys", local)).toMatchObject({
    httpStatus: 400,
    error: { message: expect.stringContaining("PROOFLOOP_TRUSTED_HOSTS") },
  });
  expect(await stage.product.call("POST /keys", local)).toMatchObject({ httpStatus: 200 });
});

test("an issuer can't name the owner", async () => {
  const client = createClient(stage.product.url, await issueJwt({ sub: "owner", dreamTrustLevel: "shipper" }));
  expect(await client.call("GET /members")).toMatchObject({ httpStatus: 403 });
});

test.each([
  ["rebound.example.test", 403],
  ["proofloop.example.test:8443", 200],
  ["localhost", 200],
])("a request for the name %s gets %i", async (host, status) => {
  const [response] = await once(get(`${stage.product.url}/login`, { headers: { host } }), "response");
  expect(response.resume().statusCode).toBe(status);
});

test("a user past the rate gets 429 while others are served, and so does a guesser of passwords", async () => {
  const client = createClient(stage.product.url, await issueJwt({ sub: "hasty" }));
  const responses = await Promise.all(Array.from({ length: REQUESTS_PER_MINUTE + 1 }, () => client.request("/me")));
  const refused = responses.filter(({ status }) => status !== 200);
  expect(refused.map(({ status, headers }) => [status, Number(headers.get("retry-after")) > 0])).toEqual([[429, true]]);
  expect(await stage.product.call("GET /me")).toMatchObject({ httpStatus: 200 });

  const guesses = Array.from({ length: 11 }, () => post("/login", { email: "nobody@example.test", password: "guess" }));
  expect((await Promise.all(guesses)).map(({ status }) => status).sort()).toEqual([...Array(10).fill(401), 429]);
});
