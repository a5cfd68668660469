import { realpathSync } from "node:fs";
import { request as httpRequest } from "node:http";
import { tmpdir } from "node:os";
import { text as textOf } from "node:stream/consumers";
import { beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { MAX_BODY_BYTES } from "../apps/web/server/rest/body.ts";
import { ROUTES } from "../apps/web/server/rest/routes/index.ts";
import { appRouter } from "../apps/web/server/trpc/router.ts";
import { catalogueDoors } from "./doors/catalogue.ts";
import { deliveryDoors } from "./doors/delivery.ts";
import { PRIVATE } from "./doors/door.ts";
import { historyDoors } from "./doors/history.ts";
import { loopDoors } from "./doors/loops.ts";
import { memoryDoors } from "./doors/memory.ts";
import { previewDoors } from "./doors/preview.ts";
import { projectDoors } from "./doors/projects.ts";
import { serverDoors } from "./doors/server.ts";
import { skillDoors } from "./doors/skills.ts";
import { swarmDoors } from "./doors/swarms.ts";
import { taskDoors } from "./doors/tasks.ts";
import { INVITATION, teamDoors } from "./doors/team.ts";
import { calls, submitWork, write } from "./support/agents.ts";
import { openProject } from "./support/autopilot.ts";
import { createClient } from "./support/client.ts";
import { TOKEN } from "./support/product.ts";
import { useStage } from "./support/stage.ts";
import { addMember, ISSUER, issueJwt } from "./support/users.ts";

const stage = useStage(({ variables, url }) => ({
  ...variables,
  ...ISSUER,
  PROOFLOOP_GITHUB_URL: url,
  PROOFLOOP_REPO_ROOTS: realpathSync(tmpdir()),
}));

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
  /** Only the secret that Telegram was given counts. */
  telegram: CALLERS.map(() => NO_ONE),
};

const DOORS = [
  serverDoors,
  taskDoors,
  swarmDoors,
  loopDoors,
  previewDoors,
  projectDoors,
  skillDoors,
  deliveryDoors,
  historyDoors,
  memoryDoors,
  catalogueDoors,
  teamDoors,
].flat();

const jwtAs = (dreamTrustLevel) => issueJwt({ sub: "tenant", dreamTrustLevel });
const ids = {};
const tokens = { owner: TOKEN };

const SPARE_SKILL = { path: "spare/SKILL.md", base64: btoa("A spare skill.") };
const PARTS = { items: "item-1", documents: "idea-1", schedules: "schedule-1" };

async function pausedProject(client) {
  const { id, call } = await openProject(client, { autopilot: false });
  const text = client.cookie ? "Spare." : PRIVATE;
  for (const kind of ["items", "ideas", "schedules"])
    await call(`POST /${kind}`, { title: text, text, cron: "0 3 * * *" });
  return id;
}

beforeAll(async () => {
  const { product, agents } = stage;
  const tenant = createClient(product.url, await jwtAs("builder"));
  const other = await addMember(product, "other@example.test", "shipper");
  const { task } = agents.cast({ executor: [calls(write("a.txt", PRIVATE)), submitWork()] }, PRIVATE);
  const taskId = await tenant.start({ task, workflow: "quick", review: true });
  const swarmId = await tenant.start({ task, workflow: "swarm", swarm: { delegation: "manual" }, mode: "execute" });
  const buildId = await tenant.start({ task, workflow: "skill" });
  const batch = await tenant.call("POST /batches", { tasks: [{ task, workflow: "quick" }] });
  await Promise.all([taskId, swarmId, buildId, ...batch.taskIds].map(tenant.settled));
  tokens.other = other.token;
  Object.assign(ids, {
    project: () => pausedProject(tenant),
    othersProject: () => pausedProject(other),
    task: () => taskId,
    swarm: () => swarmId,
    build: () => buildId,
    skill: async () => (await other.call("POST /skills/library", { files: [SPARE_SKILL], replace: true })).name,
    batch: () => batch.id,
    note: async () => (await tenant.call("POST /memory", { repo: "/notes", text: PRIVATE })).id,
    othersNote: async () => (await other.call("POST /memory", { repo: "/notes", text: "Spare." })).id,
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
  const query = method === "GET" ? `?${new URLSearchParams(input)}` : "";
  const filled = path
    .replace(/\{(id|name)\}/, id)
    .replace("{agent}", "whole")
    .replace(/(\w+)\/\{part\}/, (_, kind) => `${kind}/${PARTS[kind]}`);
  return { url: `/api${filled}${query}`, method, body };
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

/** `npm run test:fuzz` swells each field of a door, and CI only its first. */
const IS_LONG_RUN = Boolean(process.env.PROOFLOOP_TEST_RUNS);
const madeOnce = {};
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);

/** The names of a door's fields, from its own schemas. */
function fieldsOf(door) {
  const route = ROUTES.find(({ is }) => is === door);
  const schemas = route ? [route.body ?? route.query ?? []].flat() : appRouter._def.procedures[door]._def.inputs;
  const namesIn = ({ properties = {}, anyOf = [], oneOf = [], allOf = [] }) =>
    Object.keys(properties).concat([...anyOf, ...oneOf, ...allOf].flatMap(namesIn));
  return new Set(schemas.flatMap((schema) => namesIn(z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }))));
}

function takesBody(door) {
  return (
    Boolean(ROUTES.find(({ is }) => is === door)?.body) || appRouter._def.procedures[door]?._def.type === "mutation"
  );
}

/** The length is only stated, since the largest limit is 100 MiB. */
function announce(bytes, { url, method, headers }) {
  return new Promise((resolve, reject) => {
    const sent = httpRequest(stage.product.url + url, { method, headers: { ...headers, "content-length": bytes } });
    sent.on("error", reject).flushHeaders();
    sent.on("response", async (response) => {
      resolve([response.statusCode, await textOf(response)]);
      sent.destroy();
    });
  });
}

// Telegram's webhook reads nothing without its secret, so the bot's own test has that.
const WITH_INPUT = CASES.filter(({ door, subject }) => subject || takesBody(door) || fieldsOf(door).size > 0);

test.each(WITH_INPUT)(
  "$door answers oversized and deeply nested input in words",
  async ({ door, rule, subject, input }) => {
    const caller = ["shipper", "other", "owner"].find((name) => RULES[rule][CALLERS.indexOf(name)] === IN);
    const token = tokens[caller] ?? (await jwtAs(caller));
    const headers = { "content-type": "application/json", authorization: `Bearer ${token}` };
    madeOnce[subject] ??= await ids[subject]?.();
    const id = madeOnce[subject];
    const requestWith = (changes) => ({
      ...(door.includes(" ") ? byRoute : byProcedure)(door, { id, input, token, ...changes }),
      headers,
    });
    const send = async ({ url, ...request }) => statusAndText(await fetch(stage.product.url + url, request));
    const [plain, route] = [requestWith({}), ROUTES.find(({ is }) => is === door)];

    const long = "x".repeat(plain.method === "GET" ? 10_000 : 110_000);
    const fields = [...fieldsOf(door)].filter((field) => field !== "id");
    const spoilt = (IS_LONG_RUN ? fields : fields.slice(0, 1)).map((field) => ({ input: { ...input, [field]: long } }));
    for (const changes of id ? [...spoilt, { id: long.slice(0, 10_000) }] : spoilt) {
      const [status, text] = await send(requestWith(changes));
      expect(status, text.slice(0, 200)).toBeLessThan(500);
      if (status >= 400) expect(text).toMatch(/^(?=.*"message":"[^"]).{1,5000}$/s);
    }

    stage.agents.rejections.length = 0;
    if (!takesBody(door)) return;
    const limit = route?.maxBodyBytes ?? MAX_BODY_BYTES;
    expect(await announce(limit + 1, plain)).toEqual([413, expect.stringContaining(`${limit} bytes`)]);
    expect(await send({ ...plain, body: nested(50_000) })).toEqual([400, expect.stringContaining("nested over 100")]);
  },
);

test("a body of countless entries, or one that goes on past the limit with no stated length, is refused", async () => {
  const { product } = stage;
  const countless = await product.call("POST /batches", { tasks: Array(500_001).fill(0) });
  expect(countless).toMatchObject({ httpStatus: 413, error: { message: expect.stringContaining("500000 fields") } });
  const body = new Blob([`{"token": "${"x".repeat(MAX_BODY_BYTES)}"}`]).stream();
  expect((await fetch(`${product.url}/api/login`, { method: "POST", body, duplex: "half" })).status).toBe(413);
  expect(await product.call("GET /health")).toMatchObject({ status: "ok" });
});
