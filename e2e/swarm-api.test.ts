import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AgentStatus, SwarmReport, TranscriptPage } from "@proofloop/engine/protocol";
import { commitFiles, git } from "@proofloop/engine/testing/folders.ts";
import { beforeAll, expect, test, vi } from "vitest";
import { call, calls, KEY, submitWork, turnOf, write } from "./support/agents.ts";
import { runCommand } from "./support/command.ts";
import { TOKEN } from "./support/product.ts";
import { gate, useStage } from "./support/stage.ts";
import { SUM } from "./support/sum.ts";
import { unitIn } from "./support/swarm.ts";

const stage = useStage();

/** Would set the window's title, clear the screen and reverse the text. */
const CONTROLS = "\x1b]0;title\x07\x9b2J\u202e";
const ANY_CONTROL = /[^\P{Cc}\n]|\u202e/u;
const SIZE = { name: "size", signature: "size(): number" };
const MILESTONES = [
  { title: "Written", weight: 3 },
  { title: "Tidied", weight: 1 },
];
const STEPS = [
  { id: "größe", title: "Measure", files: ["size.js"], risk: "low", publishes: [SIZE], milestones: MILESTONES },
  { id: "page", title: `Show${CONTROLS}`, files: ["page.js"], risk: "low", dependsOn: ["größe"], needs: ["size"] },
];
/** With their results, more than a page of the transcript. */
const READS = Array.from({ length: 100 }, (_, place) => call("read", { path: "sum.js", limit: place + 1 }));

const [asked, answered] = [gate(), gate()];
let [id, name] = [];

const get = (path) => stage.product.request(`/agent/task/${id}${path}`);
const read = async (path) => (await get(path)).json();
const query = (agent, body) => stage.product.call(`POST /agent/task/${id}/agents/${agent}/query`, body);
const mail = async () => SwarmReport.parse(await read("/agents")).messages;
const runs = (...args) => runCommand(["runs", ...args], { PROOFLOOP_URL: stage.product.url, PROOFLOOP_TOKEN: TOKEN });
const until = (condition) => vi.waitUntil(condition, { timeout: 30_000 });

const MEASURING = [
  () =>
    calls(
      write("size.js", `module.exports = () => 3; // ${CONTROLS}\n`),
      call("progress", { milestones: ["Written"], next_step: "Tidy it" }),
    ),
  () => asked.opened.then(() => ({ text: `Thinking${CONTROLS}`, ...calls(call("list", {})) })),
  async () => {
    const reply = (question, text) => call("message", { to: "person", type: "response", text, reply_to: question.id });
    const [first, second] = await mail();
    return calls(reply(first, "Too late."), reply(second, `Three.${CONTROLS}`));
  },
  () => answered.opened.then(() => submitWork()),
];
const SHOWING = [() => calls(write("page.js", "require('./size.js');\n"), ...READS), () => submitWork()];

beforeAll(async () => {
  const member = (request) => {
    const turns = unitIn(request) === "größe" ? MEASURING : SHOWING;
    return (turns[turnOf(request)] ?? turns.at(-1))();
  };
  const repo = mkdtempSync(join(tmpdir(), "proofloop-test-"));
  git(repo, "init", "--quiet");
  commitFiles(repo, SUM);
  ({ id } = await stage.play(
    { planner: [calls(call("submit_plan", { summary: "Two parts.", steps: STEPS, risks: [] }))], executor: [member] },
    { repo, workflow: "swarm", mode: "plan", checks: ["node sum.js"], anthropic_key: KEY },
  ));
  ({ name } = await stage.product.settled(id));
  return () => rmSync(repo, { recursive: true });
});

test("before its plan is approved, a task has a plan and a team to download, and no agents", async () => {
  expect(await read("/agents")).toEqual({ agents: [], messages: [], conflicts: [] });
  expect((await get("/agents/page/status")).status).toBe(404);
  const [plan, team] = [await get("/plan.yaml"), await get("/team.yaml")];
  expect(plan.headers.get("content-disposition")).toBe('attachment; filename="plan.yaml"');
  const swarm = { plan: await plan.text(), team: await team.text() };
  const again = await stage.product.settled((await stage.play({}, { workflow: "swarm", mode: "plan", swarm })).id);
  expect(again.plan.steps.map((step) => step.id)).toEqual(["größe", "page"]);

  const shown = await runs("show", name);
  expect(shown.stdout).toMatch(/Waits for +approval of its plan/);
  expect(shown.code).toBe(3);
});

test("an agent is read by its unit's id, and an unknown one is told the ids", async () => {
  await stage.product.answer(id, "approve");
  await until(async () => (await read("/agents/größe/status")).progress === 75);
  expect(AgentStatus.parse(await read("/agents/größe/status"))).toMatchObject({
    status: "running",
    nextStep: "Tidy it",
    filesChanged: ["size.js"],
  });
  expect(await read("/agents/page/interface")).toMatchObject({
    owns: { files: ["page.js"] },
    needs: [{ ...SIZE, from: "größe" }],
  });
  expect(await stage.product.call(`GET /agent/task/${id}/agents/nobody/status`)).toMatchObject({
    httpStatus: 404,
    error: { message: expect.stringContaining("größe, page") },
  });
  expect((await read("/agents/gr%F6%DFe/status")).error.code).toBe("invalid_input");
  const { paths } = await stage.product.call("GET /openapi.json");
  const { parameters } = paths["/api/agent/task/{id}/agents/{agent}/status"].get;
  expect(parameters.map((parameter) => parameter.name)).toEqual(["id", "agent"]);
});

test("a query gets the agent's own answer, or else its record with the reason", async () => {
  expect(await query("page", { text: "Started?" })).toMatchObject({
    from: "engine",
    text: expect.stringMatching(/is not at work.* queued.*size\(\): number/),
  });
  expect(await query("größe", { text: `Is ${KEY} yours?`, seconds: 0.05 })).toMatchObject({
    from: "engine",
    text: expect.stringMatching(/not answered within 0.05 s.* 75%.* Tidy it/),
  });
  expect((await mail()).map(({ text }) => text.includes(KEY))).toEqual([false]);

  const heard = query("größe", { text: "How big?" });
  await until(async () => (await mail()).length === 2);
  asked.open();
  expect(await heard).toMatchObject({ from: "größe", text: `Three.${CONTROLS}` });

  const ignored = query("größe", { text: "Sure?" });
  await until(async () => (await mail()).length === 5);
  answered.open();
  expect(await ignored).toMatchObject({ from: "engine", text: expect.stringContaining("stopped work") });
});

test("runs show follows a swarm to its end, and no model's text drives the terminal", async () => {
  const swarm = await runs("show", name, "--watch");
  expect(swarm.stdout).toContain("100%  0 queued, 0 running, 2 done, 0 failed");
  expect(swarm.stdout).toMatch(new RegExp(`Branch +proofloop/${name}`));
  expect(swarm.stdout).toMatch(/^✓ +größe .*\n╰─✓ +page .*after größe/m);
  expect(swarm.stdout).toMatch(/größe → person +response +Three\./);
  expect(swarm.code).toBe(0);

  const agent = await runs("show", id, "--agent", "größe");
  expect(agent.stdout).toMatch(/call write .*Thinking.*\n\+module\.exports = \(\) => 3;/s);
  expect(agent.stdout).not.toContain("call read");
  for (const { stdout } of [swarm, agent]) expect(stdout).not.toMatch(ANY_CONTROL);
});

test("an agent's patch holds its own change alone, and its transcript comes in pages", async () => {
  const patch = await get("/agents/größe/patch");
  expect(patch.headers.get("content-disposition")).toContain(`filename*=UTF-8''${name}-gr%C3%B6%C3%9Fe.patch`);
  const built = await (await get("/agents/page/patch")).text();
  expect(built.match(/^[-+].*/gm)).toEqual(["--- /dev/null", "+++ b/page.js", "+require('./size.js');"]);

  expect(TranscriptPage.parse(await read("/agents/page/transcript")).nextCursor).not.toBeNull();
  const { transcript } = JSON.parse((await runs("show", name, "--agent", "page", "--json")).stdout);
  const count = (kind) => transcript.filter((entry) => entry.kind === kind).length;
  expect([count("call"), count("result")]).toEqual([READS.length + 2, READS.length + 2]);
});

test("runs list shows any task, newest first, and a name is not mistaken for a title that quotes it", async () => {
  const { task } = stage.agents.cast({}, `Unlike ${name}${CONTROLS}`);
  const plain = await stage.product.settled(await stage.product.start({ task }));
  await stage.product.answer(plain.id, "cancel");
  expect((await stage.product.request(`/agent/task/${plain.id}/team.yaml`)).status).toBe(409);

  const [all, newest, cancelled, quoted] = await Promise.all([
    runs("list"),
    runs("list", "--limit", "1", "--json"),
    runs("show", plain.name),
    runs("show", name, "--json"),
  ]);
  expect(all.stdout).toMatch(new RegExp(`\n${plain.name} +cancelled +- .*\n.*\n${name} +complete +100% .*sum add\n$`));
  expect(all.stdout + quoted.stdout).not.toMatch(ANY_CONTROL);
  expect(JSON.parse(newest.stdout)).toMatchObject([{ id: plain.id }]);
  expect([all.stderr, newest.stderr]).toEqual(["", expect.stringContaining("--limit")]);
  expect(cancelled.code).toBe(1);
  expect(JSON.parse(quoted.stdout)).toMatchObject({ id, agents: [{ id: "größe" }, { title: `Show${CONTROLS}` }] });
});

test("a wrong name or agent, or no server, is exit code 2 with the fix", async () => {
  const ended = await Promise.all([runs("show", name.slice(0, -1)), runs("show", name, "--agent", "nobody")]);
  await stage.product.kill("SIGTERM");
  ended.push(await runs("list"));
  const fixes = ["proofloop runs list", "größe, page", "proofloop serve"];
  expect(ended).toEqual(fixes.map((fix) => ({ code: 2, stdout: "", stderr: expect.stringContaining(fix) })));
});
