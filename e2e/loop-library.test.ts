import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { assetPath } from "@proofloop/engine/assets";
import { git, temporaryFolder, temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { expect, onTestFinished, test, vi } from "vitest";
import { agentCore } from "../apps/cli/src/library/index.ts";
import { heardIn, write } from "./support/agents.ts";
import { runCommand } from "./support/command.ts";
import { ACCEPTS, APPROVES, CODES, held, plans, SIGNS_OFF, says, scene, TESTS } from "./support/loop.ts";
import { TOKEN } from "./support/product.ts";
import { useStage } from "./support/stage.ts";
import { CHECKS, SUM } from "./support/sum.ts";

const stage = useStage();

test("the example adds a fifth agent, runs the engine itself, and ends by itself", async () => {
  const example = assetPath("examples", "fifth-agent.mjs");
  expect(readFileSync(example, "utf8").trimEnd().split("\n").length).toBeLessThanOrEqual(30);
  const repo = temporaryRepository(SUM);
  const documents = says("documenter", "documented", { summary: "Said so." }, write("README.md", "It adds.\n"));
  const { task, requests } = stage.agents.cast(
    scene(plans("Make sum add"), APPROVES, CODES, TESTS, documents, ACCEPTS, SIGNS_OFF),
  );
  const variables = { ...stage.agents.variables, PROOFLOOP_SANDBOX: "none" };
  const { code, stdout, stderr } = await runCommand([task], variables, { cwd: repo, program: example });
  expect([code, stderr]).toEqual([0, ""]);
  expect(stdout).toMatch(/^documenter added memory.*planner added task: Make sum add.*documenter, turn 1: documented/s);
  const [, branch] = /complete: proven, on (\S+)/.exec(stdout);
  expect(git(repo, "show", `${branch}:README.md`)).toBe("It adds.");
  expect(heardIn(requests("teammate")[4])).toContain("Show each feature with an example.");
});

test("the package exports the instance alone, and importing it starts nothing", async () => {
  const HOME = temporaryFolder();
  const script = 'console.log(Object.keys(await import("proofloop")).join())';
  const options = { cwd: assetPath(), env: { HOME }, encoding: "utf8", timeout: 60_000 };
  const stdout = execFileSync(process.execPath, ["--input-type=module", "--eval", script], options);
  expect([stdout, readdirSync(HOME)]).toEqual(["agentCore\n", []]);
});

test("every change fires one event, before a loop, while it runs and while it is paused", async () => {
  vi.stubEnv("PROOFLOOP_URL", stage.product.url);
  vi.stubEnv("PROOFLOOP_TOKEN", TOKEN);
  onTestFinished(() => void vi.unstubAllEnvs());
  const events = [];
  agentCore.on("change", (event) => events.push(event));
  const told = (kind) =>
    events.filter((event) => event.kind === kind).map((e) => `${e.source} ${e.type} ${e.object.title ?? e.object}`);

  expect(() => agentCore.registerAgent("coder", { modle: "opus" })).toThrow('Did you mean "model"?');
  const coder = agentCore.registerAgent("coder", { model: "haiku" });
  expect(events).toEqual([{ source: "coder", type: "added", kind: "agent", object: coder, state: coder }]);
  await agentCore.addMemory("coder", "Before.");
  const early = await agentCore.snapshot();
  await agentCore.removeMemory("coder", "Before.");
  expect(await agentCore.resume(early)).toBeNull();

  const coding = held(CODES);
  const { task: goal, requests } = stage.agents.cast(
    scene(plans("Make sum add"), APPROVES, coding.line, CODES, TESTS, ACCEPTS, SIGNS_OFF),
  );
  const running = agentCore.run(goal, { repo: temporaryRepository(SUM), checks: CHECKS });
  await agentCore.addGoal("tester", "Try zero.");
  await coding.asked;
  await agentCore.addMemory("coder", "During.");
  expect(events.at(-1)).toMatchObject({ object: "During.", state: agentCore.agents.coder });
  await expect(agentCore.removeTask(9)).rejects.toThrow("There is no task 9.");
  expect(() => agentCore.registerAgent("late")).toThrow("A loop is running.");
  await agentCore.pause();
  expect(await running).toMatchObject({ status: "cancelled" });
  coding.release();

  await agentCore.updateTask(1, { title: "Make sum add up" });
  expect(await agentCore.snapshot()).toMatchObject({ goal, handOffs: 2, agents: agentCore.agents });
  agentCore.registerAgent("late");
  await agentCore.addMemory("late", "Paused.");
  expect(await agentCore.resume()).toMatchObject({ status: "complete", proof: { verdict: "proven" } });
  expect(requests("teammate")[3].model).toContain("haiku");
  expect(heardIn(requests("teammate")[3])).toMatch(/Before\..*During\./s);
  expect(heardIn(requests("teammate")[3])).toContain("Make sum add up");
  expect(told("memory")).toEqual([
    "coder added Before.",
    "coder removed Before.",
    "coder added Before.",
    "coder added During.",
    "late added Paused.",
  ]);
  expect(told("task")).toEqual(
    expect.arrayContaining(["planner added Make sum add", "planner modified Make sum add up"]),
  );
  expect(events.filter(({ kind, type }) => kind === "agent" && type === "added")).toHaveLength(5);
  expect(events.filter(({ kind }) => kind === "interaction").map(({ object }) => object.id)).toEqual([
    1, 2, 3, 4, 5, 6, 7, 8,
  ]);
  expect(agentCore.agents).toEqual((await agentCore.snapshot()).agents);
});
