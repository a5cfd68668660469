import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { git, temporaryFolder, temporaryRepository, writeFiles } from "@proofloop/engine/testing/folders.ts";
import { beforeEach, expect, test } from "vitest";
import { heardIn, KEY, turnOf } from "./support/agents.ts";
import { runCommand } from "./support/command.ts";
import { filesHolding } from "./support/files.ts";
import { TOKEN } from "./support/product.ts";
import { builderCast, NAME, SUBJECT, sections, skillText, stepOf } from "./support/skill.ts";
import { checkoutState, gate, useStage } from "./support/stage.ts";

const stage = useStage();
beforeEach(() => {
  stage.agents.understudy(builderCast());
  stage.agents.requests.length = 0;
});

const asked = (step) => stage.agents.requests.filter((request) => stepOf(request) === step);
const proofloop = (cwd, ...args) =>
  runCommand(["skill", ...args], { PROOFLOOP_URL: stage.product.url, PROOFLOOP_TOKEN: TOKEN }, { cwd });

async function startBuild(body = {}) {
  const { product } = stage;
  const id = await product.start({ task: SUBJECT, workflow: "skill", skill: { name: NAME }, ...body });
  const call = (line, given) => product.call(line.replace(/ |$/, ` /agent/task/${id}/skill`), given);
  const goOn = (choices) => product.answer(id, "approve", choices).then(() => product.settled(id));
  async function finish() {
    let task = await product.settled(id);
    while (task.waiting) task = await goOn();
    return task;
  }
  return { id, call, goOn, finish };
}

test("a pure skill sees no path, is sent back for a missing section, and each run has its log with no key", async () => {
  const { id } = await startBuild({
    skill: undefined,
    task: `Café tips: ${KEY}`,
    api_key: KEY,
    repo: temporaryRepository({ a: "" }),
  });
  const task = await stage.product.settled(id);
  expect(task).toMatchObject({
    status: "awaiting_input",
    repo: null,
    skill: "cafe-tips-key-removed",
    waiting: { kind: "question" },
  });
  const last = asked("RESEARCH PLAN").at(-1);
  expect(last.toolNames).toEqual(["delegate", "submit_sections"]);
  expect(last.system + heardIn(last)).not.toMatch(/context\/|\.md\b/);
  expect(heardIn(last)).toMatch(/<answer name="Documents">\nPractice varies.*=== CLARIFICATIONS === is missing/s);

  const logs = join(stage.product.home, "skill-builds", task.name, "logs");
  const read = () =>
    readFileSync(join(logs, readdirSync(logs)[0]), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  await expect.poll(() => read().at(-1).type).toBe("written");
  expect(readdirSync(logs)).toEqual([expect.stringMatching(/^research-orchestrator-\d{8}T\d{9}Z\.jsonl$/)]);
  expect(read()[0]).toMatchObject({
    type: "config",
    key: "[redacted]",
    method: { name: "research", source: "built-in" },
  });
  expect(
    read()
      .slice(1, 8)
      .map(({ type }) => type),
  ).toEqual(["prompt", "prompt", "reply", "tool_call", "sub_agent", "sub_agent", "tool_result"]);
  expect(filesHolding(stage.product.home, KEY)).toEqual([]);
  await stage.product.answer(id, "cancel");
  await stage.product.call(`DELETE /agent/task/${id}`);
  expect(existsSync(logs)).toBe(false);
});

test("sub-agents run at once within the budget, and a crash repeats only the one that had not answered", async () => {
  const poor = await startBuild({ budget_limit: 2400 });
  expect((await stage.product.settled(poor.id)).error).toMatchObject({ code: "budget_exceeded" });
  expect((await stage.product.task(poor.id)).tokensUsed).toBeLessThanOrEqual(2400);

  const [held, seen] = [gate(), []];
  const slowly = ({ messages }) => ({
    text: "Found.",
    hold: seen.push(messages[0].text) === 1 ? held.opened : undefined,
  });
  stage.agents.understudy({ ...builderCast(), summariser: [slowly] });
  const { id, call } = await startBuild();
  await expect.poll(async () => JSON.stringify(await call("GET /logs"))).toContain("sub_agent");
  await stage.product.kill("SIGKILL");
  held.open();
  await stage.product.revive();
  const { name, status } = await stage.product.settled(id);
  expect([status, seen]).toEqual(["awaiting_input", [seen[0], seen[1], seen[0]]]);
  const { lines } = await call("GET /logs");
  const onDisk = () => readFileSync(join(stage.product.home, "skill-builds", name, lines[0].file), "utf8");
  await expect.poll(onDisk).toBe(lines.map(({ line }) => `${line}\n`).join(""));
});

test("going back makes later steps stale and keeps the answers, and the person can overrule the evaluator", async () => {
  const { id, call, goOn, finish } = await startBuild();
  await stage.product.settled(id);
  for (const question of ["Q1", "q2"]) await call("POST /answer", { question, ticked: [0] });
  expect((await call("POST /answer", { question: "Q1", ticked: [0, 1] })).error.message).toContain(
    "Q1 takes one of its 2",
  );
  expect((await call("POST /answer", { question: "Q1", title: "An older question?" })).httpStatus).toBe(409);
  expect((await call("POST /back", { step: "generate-skill" })).httpStatus).toBe(400);
  await goOn();
  expect((await call("GET")).evaluation.contradictions).toHaveLength(1);
  await goOn({ anyway: true });
  await goOn({ anyway: true });
  expect(await finish()).toMatchObject({
    status: "complete",
    result: { summary: expect.stringContaining("The skill passes") },
  });
  expect(asked("EVALUATION")).toHaveLength(1);

  await call("PATCH", { industry: "Shipping" });
  await call("POST /back", { step: "research-orchestrator" });
  await stage.product.settled(id);
  expect(heardIn(asked("RESEARCH PLAN").at(-1))).toContain("- Industry: Shipping");
  const { steps, files, questions, evaluation } = await call("GET");
  expect(steps.map(({ status }) => status)).toEqual(["done", "current", ...Array(9).fill("stale")]);
  expect(files.flatMap(({ path, isStale }) => (isStale ? [] : path)).sort()).toEqual(
    ["clarifications", "research-plan", "user-context"].map((name) => `context/${name}.md`),
  );
  expect([questions.map(({ choices }) => choices[0].isTicked), evaluation]).toEqual([[true, true, false], null]);
});

test("the engine sends back a skill that breaks the format, and one that the registry does not pick", async () => {
  const write = (request) => {
    const isTold = heardIn(request).includes("should be picked for this task, and is not: A carrier invoice");
    const limits = turnOf(request) > 0 || isTold ? { "references/limits.md": "2%" } : {};
    return sections({ "SKILL.md": skillText(isTold ? undefined : "Helps with money."), ...limits });
  };
  stage.agents.understudy(builderCast({ "SKILL.md": write }));
  const { id, call, finish } = await startBuild();
  await finish();
  expect(heardIn(asked("SKILL.md")[1])).toContain(
    "SKILL.md links to references/limits.md, which is no file of the skill.",
  );
  expect(asked("SKILL.md")).toHaveLength(3);
  const { evidence, files } = await call("GET");
  expect(evidence).toMatchObject({ passed: true, isStale: false });

  const expected = files.find(({ path }) => path === "SKILL.md").blob;
  await stage.product.call(`POST /agent/task/${id}/edit`, {
    path: "SKILL.md",
    expected,
    to: { text: skillText("x".repeat(1025)) },
  });
  expect((await call("POST /install")).error.message).toMatch(/breaks the format's rules.*description/);
  await call("POST /back", { step: "evidence" });
  expect((await finish()).result.summary).toContain("does not pass");
  expect(asked("SKILL.md")).toHaveLength(3);
});

test("a build goes on in a terminal's folder, where an ambiguous answer and a double edit are named", async () => {
  const cwd = temporaryFolder();
  const { id, call } = await startBuild();
  const { name } = await stage.product.settled(id);
  expect(await proofloop(cwd, "resume", name)).toMatchObject({ code: 3, stderr: expect.stringContaining("--submit") });
  const [root, path] = [join(cwd, NAME), join(cwd, NAME, "context/clarifications.md")];
  const blank = readFileSync(path, "utf8");
  writeFileSync(path, blank.replace("[ ] Only", "[x] Only").replace("[ ] All", "[X] All"));
  expect(await proofloop(root, "resume", "--submit")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Q2 (Which invoices get a check?) takes one choice, and 2 are ticked"),
  });

  writeFileSync(path, "");
  expect((await proofloop(root, "resume", "--submit")).stderr).toContain("Put the questions back");
  writeFileSync(path, blank);
  await proofloop(root, "resume");

  await call("POST /answer", { question: "Q1", text: "From the IDE." });
  writeFileSync(path, blank.replace("[ ] All", "[X] All"));
  expect((await proofloop(root, "resume", "--submit")).stderr).toContain("changed both here and in the build");
  expect([readFileSync(path, "utf8"), readFileSync(`${path}.theirs`, "utf8")]).toEqual([
    expect.stringContaining("[X] All"),
    expect.stringContaining("From the IDE."),
  ]);
  rmSync(`${path}.theirs`);
  expect((await proofloop(root, "resume", "--submit")).code).toBe(3);
  expect(readFileSync(path, "utf8")).toMatch(/\[X\] All.*Q2\.1/s);
  expect(readdirSync(join(root, "logs"))).toHaveLength(3);
});

test("a skill is installed for a user and a repository, exported, imported and refined", async () => {
  const [cwd, repo] = [temporaryFolder(), temporaryRepository({ ".agents/skills/freight-invoices/old.md": "" })];
  const before = checkoutState(repo);
  const { name } = await (await startBuild()).finish();
  await proofloop(cwd, "install", name);
  const [, branch] = /on the branch (\S+)\./.exec((await proofloop(cwd, "install", NAME, "--repo", repo)).stdout);
  expect(git(repo, "ls-tree", "-r", "--name-only", `${branch}:.agents/skills/${NAME}`)).toBe(
    "SKILL.md\nreferences/limits.md",
  );
  expect(checkoutState(repo)).toEqual(before);

  await proofloop(cwd, "export", NAME);
  await proofloop(cwd, "export", NAME, "all.zip", "--context");
  expect(readdirSync(join(cwd, NAME))).toEqual(["SKILL.md", "references"]);
  expect((await proofloop(cwd, "import", NAME)).stderr).toContain("already");
  expect((await proofloop(cwd, "import", "all.zip", "--replace")).code).toBe(0);
  expect((await stage.product.call("GET /skills")).skills).toContainEqual(
    expect.objectContaining({ name: NAME, source: "library" }),
  );

  stage.agents.requests.length = 0;
  expect(await proofloop(cwd, "refine", NAME, "Allow 3% in winter")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("The skill passes"),
  });
  expect(heardIn(stage.agents.requests[0])).toMatch(
    /Allow 3% in winter.*D2: Fuel surcharge.*CURRENT SKILL\.md.*references\/limits\.md/s,
  );
});

test("a team replaces the pure skills from a folder or a git URL", async () => {
  const own = (words) => `\uFEFF---\r\nname: Research\r\ndescription: Ours\r\n---\r\n${words} {{ not_a_template }}\r\n`;
  const systemNow = async () => {
    await stage.product.settled((await startBuild()).id);
    return asked("RESEARCH PLAN").at(-1).system;
  };
  writeFiles(stage.product.home, { "prompts/builder/research/SKILL.md": own("Ask about ports.") });
  expect(await systemNow()).toMatch(/^\s*Ask about ports\. \{\{ not_a_template \}\}/);

  const repo = temporaryRepository({
    "team/research/SKILL.md": own("Ask about rail."),
    "team/research/references/a.md": "Gauges differ.",
  });
  await stage.product.kill("SIGTERM");
  await stage.product.revive({ PROOFLOOP_BUILDER_SKILLS: `file://${repo}#main` });
  expect(await systemNow()).toMatch(/^\s*Ask about rail\..*Gauges differ\./s);
  rmSync(repo, { recursive: true });
  await expect(startBuild()).rejects.toThrow("PROOFLOOP_BUILDER_SKILLS can't be read");
});
