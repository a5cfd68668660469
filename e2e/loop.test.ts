import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { git, temporaryFolder, temporaryRepository, writeFiles } from "@proofloop/engine/testing/folders.ts";
import { expect, test } from "vitest";
import { call, calls, edit, heardIn, memberOf } from "./support/agents.ts";
import { runCommand, startCommand } from "./support/command.ts";
import { ACCEPTS, APPROVES, CODES, held, plans, SIGNS_OFF, says, scene, TESTS } from "./support/loop.ts";
import { TOKEN } from "./support/product.ts";
import { checkoutState, useStage } from "./support/stage.ts";
import { FIX, FIXED_SUM, NEW_TEST, SUM } from "./support/sum.ts";

const stage = useStage();
const STATE = ".claude-looper/state.json";
const TEAM = ".claude-looper/configuration.json";
const CHECK = ["--check", "node --test"];

const served = () => ({ PROOFLOOP_URL: stage.product.url, PROOFLOOP_TOKEN: TOKEN });
/** With no server, so that the command runs the engine. */
const alone = () => ({ ...stage.agents.variables, PROOFLOOP_HOME: temporaryFolder(), PROOFLOOP_SANDBOX: "none" });
const textOf = (repo, path) => readFileSync(join(repo, path), "utf8");
const stateOf = (repo) => JSON.parse(textOf(repo, STATE));

test("a loop outlasts a rejection, a question, three failures, a SIGKILL and an early sign-off, and ends proven", async () => {
  const repo = temporaryRepository(SUM);
  const untouched = checkoutState(repo);
  const failsTests = says("tester", "testsFailed", { failures: "2 + 3 is not 5." });
  const tries = (was, now) => says("coder", "taskImplemented", { summary: `Tried ${now}.` }, edit("sum.js", was, now));
  const replan = held(plans("Use the plus sign"));
  const { task: goal, requests } = stage.agents.cast(
    scene(
      plans("Make sum add"),
      APPROVES,
      says("coder", "askPlanner", { question: "Only numbers?" }),
      says("planner", "answerQuestion", { answer: "Only numbers." }),
      tries("a - b", "a * b"),
      TESTS,
      says("supervisor", "rejectTask", { gaps: "It multiplies." }),
      tries("a * b", "a / b"),
      failsTests,
      tries("a / b", "a % b"),
      failsTests,
      replan.line,
      SIGNS_OFF,
      APPROVES,
      tries("a % b", "a + b"),
      says("tester", "testsPassed", { evidence: "node --test passes." }),
      ACCEPTS,
      SIGNS_OFF,
    ),
  );
  const variables = alone();

  const first = startCommand(["loop", goal, "--repo", repo, ...CHECK], variables);
  await replan.asked;
  await expect.poll(() => stateOf(repo).queue).toEqual(["planner"]);
  await expect.poll(() => stateOf(repo).handOffs).toBe(11);
  const twice = await runCommand(["loop", "--repo", repo], served());
  expect(twice).toMatchObject({ code: 2, stderr: expect.stringContaining(`already (process ${first.child.pid})`) });
  first.child.kill("SIGKILL");
  const { stderr: before } = await first.ended;
  const killed = stateOf(repo);
  expect(killed.agents.coder).toMatchObject({
    model: expect.stringMatching(/^anthropic\//),
    goals: [goal],
    tasks: [{ title: "Make sum add", status: "open", failures: 3 }],
  });
  expect(before).toMatch(/coder -> planner: askPlanner: Only numbers\?\n.*supervisor -> coder: rejectTask: It mult/s);
  expect(before).toContain("(engine) -> planner: task_stuck: Make sum add; 3");

  replan.release();
  const { code, stdout, stderr } = await runCommand(["loop", "--repo", repo, "--json"], variables);
  const task = JSON.parse(stdout);
  expect(task).toMatchObject({ id: killed.task.id, status: "complete", proof: { verdict: "proven" } });
  expect(code).toBe(0);
  expect(stderr).toMatch(/sign_off.*Proof: failed.*\(engine\) -> supervisor: refused.*sign_off.*Proof: proven/s);
  expect(stderr).not.toContain("askPlanner");
  expect(requests("teammate")).toHaveLength(19);
  expect(git(repo, "show", `${task.result.branch}:sum.js`)).toBe(FIXED_SUM.trim());
  expect(task.result.filesChanged.map(({ path }) => path)).toEqual(["sum.js", "test/add.test.js"]);
  expect(stateOf(repo).task.status).toBe("complete");
  expect(checkoutState(repo).toSpliced(2, 1)).toEqual(untouched.toSpliced(2, 1));
  expect(git(repo, "status", "--porcelain")).toBe("");
});

test("after Ctrl-C, the state file and a clone are enough to go on with another data folder", async () => {
  const repo = temporaryRepository(SUM);
  const testing = held(TESTS);
  const noting = says(
    "coder",
    "taskImplemented",
    { summary: "Done." },
    FIX,
    call("note", { text: "Plus, not minus." }),
  );
  const { task: goal, requests } = stage.agents.cast(
    scene(plans("Make sum add"), APPROVES, noting, testing.line, TESTS, ACCEPTS, SIGNS_OFF),
  );
  const first = startCommand(["loop", goal, "--repo", join(repo, "test"), ...CHECK], served());
  await testing.asked;
  first.child.kill("SIGINT");
  expect(await first.ended).toMatchObject({ code: 130, stderr: expect.stringContaining("proofloop loop") });
  const paused = stateOf(repo);
  expect(await stage.product.call(`GET /agent/status/${paused.task.id}`)).toMatchObject({ status: "cancelled" });

  testing.release();
  const clone = temporaryFolder();
  git(clone, "clone", "--quiet", repo, ".");
  writeFiles(clone, { [STATE]: textOf(repo, STATE) });
  const { code, stdout } = await runCommand(["loop", "--repo", clone, "--json"], alone());
  const task = JSON.parse(stdout);
  expect(task).toMatchObject({ status: "complete", proof: { verdict: "proven", checks: [{ command: CHECK[1] }] } });
  expect(code).toBe(0);
  expect(git(clone, "show", `${task.result.branch}:sum.js`)).toBe(FIXED_SUM.trim());
  expect(requests("teammate").map(memberOf).slice(3)).toEqual(["tester", "tester", "supervisor", "supervisor"]);
  expect(stateOf(clone)).toMatchObject({ task: { id: task.id }, agents: { coder: { memory: ["Plus, not minus."] } } });

  const over = await runCommand(["loop", "--repo", clone], served());
  expect(over).toMatchObject({ code: 0, stderr: expect.stringContaining("signed off already") });
});

const newsroom = (subscription) => `{
  // Not committed, and not JSON.
  newsroom: {
    reporter: {
      model: "haiku",
      prompt: "reporter.md",
      tools: [{ fileStory: { params: [{ name: "headline", type: "string" }] } }, { spike: { params: [] } }],
    },
    editor: { ${subscription}, closes: true },
  },
}`;

test("a team of the person's own runs from its file, is told of a slip and of a dead end, and takes the fix", async () => {
  const repo = temporaryRepository(SUM);
  const { task: goal, requests } = stage.agents.cast(
    scene(
      says("reporter", "fileStory", { headline: "Sum adds" }, FIX),
      says("reporter", "fileStory", { headline: "Sum is tested" }, NEW_TEST),
      ["editor", calls(call("sign_off", { summary: "Print it." }))],
    ),
  );
  const start = () => runCommand(["loop", goal, "--repo", repo, "--team", "newsroom", ...CHECK], served());

  writeFiles(repo, { [TEAM]: newsroom('subsribesTo: ["reporter"]'), ".claude-looper/reporter.md": "Check twice." });
  const slip = await start();
  expect(slip.stderr).toMatch(/configuration\.json:9: .*"subsribesTo"\. Did you mean "subscribesTo"\?/);
  expect([slip.code, existsSync(join(repo, STATE))]).toEqual([2, false]);

  writeFiles(repo, { [TEAM]: newsroom('subscribesTo: ["reporter.spike"]') });
  const stuck = await start();
  expect(stuck).toMatchObject({ code: 1, stdout: expect.stringContaining("Nobody is left to wake") });
  expect(stuck.stderr + stuck.stdout).not.toContain("uncommitted");
  expect(requests("teammate")[0]).toMatchObject({
    model: expect.stringContaining("haiku"),
    system: expect.stringContaining("Check twice."),
    toolNames: expect.arrayContaining(["fileStory", "spike", "bash"]),
  });

  writeFiles(repo, { [TEAM]: newsroom('subscribesTo: ["reporter"]') });
  const { code, stdout } = await runCommand(["loop", "--repo", repo, "--json"], served());
  expect(JSON.parse(stdout)).toMatchObject({ proof: { verdict: "proven" }, loop: { team: "newsroom" } });
  expect(code).toBe(0);
});

test("a loop that its budget ended survives a new goal and an edit, and goes on in its own task", async () => {
  const repo = temporaryRepository(SUM);
  const loop = (...args) => runCommand(["loop", "--repo", repo, ...args], served());
  writeFiles(repo, { ".claude-looper/prompts/coder.md": "My own words." });
  expect((await loop("--init")).stdout).toMatch(/Wrote \S+configuration\.json\nKept your \S+coder\.md\nWrote/);
  const { task: goal, requests } = stage.agents.cast(
    scene(plans("Make sum add"), APPROVES, CODES, TESTS, ACCEPTS, SIGNS_OFF),
  );
  expect(await loop(goal, "--budget", "100", ...CHECK)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("budget_exceeded"),
  });
  const spent = textOf(repo, STATE);

  const edited = spent.replace("Make sum add", "Make sum multiply");
  writeFiles(repo, { [STATE]: edited });
  expect(await loop("Another goal")).toMatchObject({ code: 2, stderr: expect.stringContaining("has been changed") });
  expect(textOf(repo, STATE)).toBe(edited);

  writeFiles(repo, { [STATE]: spent });
  const aside = /--from (\S+)/.exec((await loop("Another goal", "--budget", "100")).stderr)[1];
  expect([readFileSync(aside, "utf8"), stateOf(repo).goal]).toEqual([spent, "Another goal"]);

  const { stdout } = await loop("--from", aside, "--budget", "1000000", "--json");
  expect(JSON.parse(stdout)).toMatchObject({ id: JSON.parse(spent).task.id, proof: { verdict: "proven" } });
  expect(requests("teammate")[2].system).toContain("My own words.");
  expect(heardIn(requests("teammate")[2])).toContain("Make sum add");
  expect(git(repo, "status", "--porcelain", "--untracked-files=all")).not.toMatch(/state|earlier|ignore/);
});
