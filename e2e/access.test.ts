import { realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { beforeAll, expect, test } from "vitest";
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
