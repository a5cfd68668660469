import { beforeAll, expect, test } from "vitest";
import { appRouter } from "../apps/web/server/trpc/router.ts";
import { calls, submitWork, write } from "./support/agents.ts";
import { createClient } from "./support/client.ts";
import { TOKEN } from "./support/product.ts";
import { useStage } from "./support/stage.ts";
import { addMember, ISSUER, issueJwt } from "./support/users.ts";

const stage = useStage(({ variables, url }) => ({ ...variables, ...ISSUER, PROOFLOOP_GITHUB_URL: url }));

const PRIVATE = "private words";
const [IN, NO_ONE, TOO_LOW, NOT_YOURS] = ["let in", 401, 403, 404];
const LEVELS = ["observer", "planner", "builder", "shipper"];
/** The first four are the user whose task and batch these are. `other` is a shipper too. */
const CALLERS = [...LEVELS, "other", "owner", "nobody"];
const RULES = {
  open: [IN, IN, IN, IN, IN, IN, IN],
  anyUser: [IN, IN, IN, IN, IN, IN, NO_ONE],
  startsWork: [TOO_LOW, TOO_LOW, IN, IN, IN, IN, NO_ONE],
  own: [IN, IN, IN, IN, NOT_YOURS, NOT_YOURS, NO_ONE],
  ownWork: [TOO_LOW, TOO_LOW, IN, IN, NOT_YOURS, NOT_YOURS, NO_ONE],
  ownMerge: [TOO_LOW, TOO_LOW, TOO_LOW, IN, NOT_YOURS, NOT_YOURS, NO_ONE],
  owner: [TOO_LOW, TOO_LOW, TOO_LOW, TOO_LOW, TOO_LOW, IN, NO_ONE],
  /** Only the issuer's JWT counts, and it goes in the body. */
  job: [TOO_LOW, TOO_LOW, IN, IN, NO_ONE, NO_ONE, NO_ONE],
  notIssuers: [TOO_LOW, TOO_LOW, TOO_LOW, TOO_LOW, IN, IN, NO_ONE],
  others: [NOT_YOURS, NOT_YOURS, NOT_YOURS, NOT_YOURS, IN, NOT_YOURS, NO_ONE],
};

/** A stale answer is 409, so each caller who is let in leaves the task as it was. */
const STALE = { waitingId: "stale", text: "Hello." };
const NEW_TASK = { task: "x", workflow: "none-such" };
const INVITATION = { email: "invited@example.test" };
const WRONG_KEY = { provider: "anthropic", key: "made-up-and-wrong" };

/** Each door: its route, its procedure, its rule, what its `id` names, and its input. */
const DOORS = [
  ["GET /health", null, "open"],
  ["GET /openapi.json", null, "open"],
  ["POST /login", null, "open", null, { token: TOKEN }],
  ["POST /join", null, "open", null, {}],
  ["POST /logout", null, "open"],
  ["GET /metrics", null, "owner"],
  ["GET /me", null, "anyUser"],

  ["POST /agent/task", "start", "startsWork", null, { ...NEW_TASK, idempotencyKey: "key" }],
  [null, "startTour", "startsWork"],
  ["GET /agent/tasks", "tasks", "anyUser", null, {}],
  ["GET /agent/status/{id}", null, "own", "task"],
  ["GET /agent/task/{id}/events", "log", "own", "task", { lastEventId: "0" }],
  ["GET /agent/task/{id}/patch", "fileSides", "own", "task", { path: "a.txt" }],
  ...["approve", "reject", "message", "resume"].map((verb) => [
    `POST /agent/task/{id}/${verb}`,
    verb,
    "ownWork",
    "task",
    STALE,
  ]),
  ["POST /agent/task/{id}/cancel", "cancel", "own", "task", STALE],
  ["POST /agent/task/{id}/merge", "merge", "ownMerge", "task", {}],
  ["DELETE /agent/task/{id}", "remove", "own", "task", {}],

  ["POST /batches", null, "startsWork", null, { tasks: [NEW_TASK] }],
  ["GET /batches", "batches", "anyUser", null, {}],
  ["GET /batches/{id}", "batch", "own", "batch", {}],
  ["GET /batches/{id}/results", null, "own", "batch"],
  ["POST /batches/{id}/cancel", "cancelBatch", "own", "batch", {}],
  ["POST /batches/{id}/retry", "retryBatch", "ownWork", "batch", {}],
  ["POST /dream-build", null, "job", null, { jobId: "job", specMarkdown: "x", callbackUrl: "http://127.0.0.1:1/" }],

  ["GET /keys", "overview", "anyUser"],
  ["POST /keys", "connectProvider", "anyUser", null, WRONG_KEY],
  ["DELETE /keys/{id}", null, "anyUser", "provider"],
  [null, "disconnectProvider", "anyUser", null, "xai"],
  [null, "consentToNoSandbox", "owner", null, false],
  ["GET /github", "github", "anyUser"],
  ["POST /github", "connectGitHub", "anyUser", null, { token: "" }],
  ["DELETE /github", "disconnectGitHub", "anyUser"],

  ["GET /tokens", "tokens", "anyUser"],
  ["POST /tokens", "createToken", "notIssuers", null, { name: "more" }],
  ["DELETE /tokens/{id}", "revokeToken", "others", "token", {}],
  ["GET /members", "roster", "owner"],
  ["PATCH /members/{id}", "setTrust", "owner", "member", { trustLevel: "shipper" }],
  ["DELETE /members/{id}", "removeMember", "owner", "spareMember", {}],
  ["POST /invitations", "invite", "owner", null, INVITATION],
  ["DELETE /invitations/{id}", "withdraw", "owner", "invitation", {}],
];

const jwtAs = (dreamTrustLevel) => issueJwt({ sub: "tenant", dreamTrustLevel });
const ids = {};
const tokens = { owner: TOKEN };

beforeAll(async () => {
  const { product, agents } = stage;
  const tenant = createClient(product.url, await jwtAs("builder"));
  const other = await addMember(product, "other@example.test", "shipper");
  const { task } = agents.cast({ executor: [calls(write("a.txt", PRIVATE)), submitWork()] }, PRIVATE);
  const taskId = await tenant.start({ task, workflow: "quick", review: true });
  const batch = await tenant.call("POST /batches", { tasks: [{ task, workflow: "quick" }] });
  await Promise.all([taskId, ...batch.taskIds].map(tenant.settled));
  tokens.other = other.token;
  Object.assign(ids, {
    task: () => taskId,
    batch: () => batch.id,
    provider: () => "xai",
    member: () => other.id,
    token: async () => (await other.call("POST /tokens", { name: "spare" })).id,
    spareMember: async () => (await addMember(product, "spare@example.test")).id,
    invitation: async () => (await product.call("POST /invitations", INVITATION)).id,
  });
});

function byRoute(route, { id, input, token }) {
  const [method, path] = route.split(" ");
  const body = method === "GET" ? undefined : JSON.stringify({ ...input, authToken: token });
  return { url: `/api${path.replace("{id}", id)}`, method, body };
}

function byProcedure(name, { id, input }) {
  const json = JSON.stringify(id ? { ...input, id } : input);
  if (appRouter._def.procedures[name]._def.type === "mutation")
    return { url: `/api/trpc/${name}`, method: "POST", body: json };
  return { url: `/api/trpc/${name}${json ? `?input=${encodeURIComponent(json)}` : ""}`, method: "GET" };
}

/** A subscription answers 200 whatever comes of it, so its first event decides. */
async function statusAndText(response) {
  if (!response.headers.get("content-type")?.includes("event-stream")) return [response.status, await response.text()];
  let text = "";
  for await (const piece of response.body.pipeThrough(new TextDecoderStream())) {
    text += piece;
    if (/^id: |"httpStatus":\d+/m.test(text)) break;
  }
  return [Number(/"httpStatus":(\d+)/.exec(text)?.[1] ?? 200), text];
}

const CASES = DOORS.flatMap(([route, procedure, ...rest]) => [
  ...(route ? [[route, ...rest]] : []),
  ...(procedure ? [[procedure, ...rest]] : []),
]).map(([door, rule, subject, input]) => ({ door, rule, subject, input }));

test("the table holds every route and every procedure", async () => {
  const { paths } = await stage.product.call("GET /openapi.json");
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace("/api", "")}`),
  );
  expect(CASES.map(({ door }) => door).sort()).toEqual([...routes, ...Object.keys(appRouter._def.procedures)].sort());
});

test.each(CASES)("$door follows the rule $rule", async ({ door, rule, subject, input }) => {
  const id = await ids[subject]?.();
  const outcomes = {};
  // Those who must be refused go first, while there is still something to take.
  const expected = Object.fromEntries(CALLERS.map((caller, place) => [caller, RULES[rule][place]]));
  for (const caller of CALLERS.toSorted((a, b) => (expected[a] === IN) - (expected[b] === IN))) {
    const token = LEVELS.includes(caller) ? await jwtAs(caller) : tokens[caller];
    const { url, ...request } = (door.includes(" ") ? byRoute : byProcedure)(door, { id, input, token });
    const headers = { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) };
    const [status, text] = await statusAndText(await fetch(stage.product.url + url, { ...request, headers }));
    outcomes[caller] = [200, 201, 202, 400, 409].includes(status) ? IN : status;
    if (!LEVELS.includes(caller)) expect(text, caller).not.toContain(PRIVATE);
  }
  expect(outcomes).toEqual(expected);
  stage.agents.rejections.length = 0;
});
