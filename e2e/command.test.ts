import { join } from "node:path";
import { git, temporaryFolder, temporaryRepository, writeFiles } from "@proofloop/engine/testing/folders.ts";
import { expect, test } from "vitest";
import { bash, call, calls, heardIn, KEY, submitPlan, submitWork } from "./support/agents.ts";
import { runCommand, startCommand, startOnTerminal } from "./support/command.ts";
import { TOKEN } from "./support/product.ts";
import { checkoutState, gate, useStage } from "./support/stage.ts";
import { CHECKS, FIX, FIX_WITH_TEST, FIXED_SUM, SUM } from "./support/sum.ts";

const stage = useStage();
const QUICK = ["--workflow", "quick", "--check", "true"];
const NAME = /(?<=Task )[a-z]+-[a-z]+-\d+/;
const ask = (question) => calls(call("ask", { question }));

/** The server is found by the address in its data folder. */
const besideServer = () => ({ PROOFLOOP_HOME: stage.product.home, PROOFLOOP_TOKEN: TOKEN });
const alone = () => ({ ...stage.agents.variables, PROOFLOOP_HOME: temporaryFolder(), PROOFLOOP_SANDBOX: "none" });

test("in a pipe, each wait gives 3 and the command that goes on, until the branch is there", async () => {
  const repo = temporaryRepository(SUM);
  const proofloop = (...args) => runCommand(args, besideServer(), { cwd: join(repo, "test") });
  const before = checkoutState(repo);
  const play = stage.agents.cast({
    planner: [submitPlan("Flip \x1b[2Jthe sign.")],
    executor: [ask("Which sign?"), calls(bash("rm -rf test")), FIX_WITH_TEST, submitWork()],
  });

  const planned = await proofloop("run", play.task, "--check", CHECKS[0], "--review");
  const [name] = NAME.exec(planned.stderr);
  expect(planned).toMatchObject({ code: 3, stdout: expect.stringContaining("the sign.\n    1. Fix it (low risk") });
  expect(planned.stderr).toContain(`proofloop approve ${name}`);
  expect(planned.stdout + planned.stderr).not.toMatch(/[^\P{Cc}\n]/u);

  const asked = await proofloop("approve", name, "--json");
  const { id, waiting } = JSON.parse(asked.stdout);
  expect([asked.code, waiting.question]).toEqual([3, "Which sign?"]);
  expect(asked.stderr).toContain(`proofloop message ${name}`);
  expect(asked.stderr).not.toContain("Planned");
  expect(await proofloop("approve", id)).toMatchObject({ code: 2, stderr: expect.stringContaining("Answer its") });
  expect(await proofloop("message", id, "Plus")).toMatchObject({ code: 3, stdout: expect.stringContaining("rm -rf") });
  const proved = await proofloop("reject", name, "--reason", "Keep the tests");
  expect(proved).toMatchObject({ code: 3, stderr: expect.stringContaining("Proof: proven") });
  expect(heardIn(play.requests("executor").at(-1))).toMatch(/Plus.*Keep the tests/s);

  const { stdout: patch } = await proofloop("runs", "show", name, "--patch");
  const delivered = await proofloop("approve", name);
  expect(delivered).toMatchObject({ code: 0, stderr: expect.stringContaining(`git merge proofloop/${name}`) });
  expect(git(repo, "show", `proofloop/${name}:sum.js`)).toBe(FIXED_SUM.trim());
  expect(patch).toContain(`+${FIXED_SUM}`);
  expect(checkoutState(repo)).toEqual(before);
});

test("a terminal is asked, drops what was typed ahead, and notices an answer from elsewhere", async () => {
  const [repo, typed] = [temporaryRepository(SUM), gate()];
  const play = stage.agents.cast({
    executor: [() => typed.opened.then(() => calls(bash("rm -rf test"))), ask("Sure?"), calls(FIX), submitWork()],
  });
  const terminal = startOnTerminal(["run", play.task, "--check", "true", "--review"], besideServer(), { cwd: repo });
  await terminal.answer("Go ahead?", "y\r");
  await expect.poll(() => play.requests("executor")).toHaveLength(1);
  await terminal.answer("", "y\ry");
  typed.open();
  await terminal.answer("Run it?", "n\r");
  await terminal.answer("Your answer:", "");
  const [, id] = /\/tasks\/([\w-]+)/.exec(terminal.written());
  await stage.product.answer(id, "message", { text: "Quite" });
  await terminal.answer("Deliver it?", "d\r");
  await terminal.answer("Deliver it?", "\x03");
  expect(await terminal.ended).toBe(130);
  expect(terminal.written()).toMatch(/\+module\.exports = \(a, b\) => a \+ b.*The work goes on without this command/s);
  expect(await stage.product.task(id)).toMatchObject({ status: "awaiting_review" });
  expect(await (await stage.product.request(`/agent/task/${id}/patch`)).text()).not.toContain("zero.test.js");
  expect(play.requests("executor").map(heardIn).join()).not.toMatch(/\byn\b/);

  const again = startOnTerminal(["resume", id], besideServer());
  await again.answer("Deliver it?", "\x04");
  expect(await again.ended).toBe(3);
  const cancelled = await runCommand(["cancel", id, "--json"], besideServer());
  expect([cancelled.code, JSON.parse(cancelled.stdout).status]).toEqual([0, "cancelled"]);
});

test("with no server, Ctrl-C pauses a task, runs only looks at it, and resume goes on", async () => {
  const [cwd, variables, interrupted] = [temporaryRepository(SUM), alone(), gate()];
  const play = stage.agents.cast({ executor: [calls(FIX), () => interrupted.opened.then(() => submitWork())] });
  const first = startCommand(["run", "-", ...QUICK], variables, { cwd });
  first.child.stdin.end(play.task);
  await expect.poll(() => play.requests("executor")).toHaveLength(2);
  await expect.poll(first.stderr).toContain("Changed sum.js (+1 -1)");
  first.child.kill("SIGINT");
  const { code, stderr } = await first.ended;
  const [name] = NAME.exec(stderr);
  expect([code, stderr]).toEqual([130, expect.stringContaining(`nothing is lost. \`proofloop resume ${name}\``)]);
  interrupted.open();

  const looked = await runCommand(["runs", "show", name, "--watch"], variables);
  expect(looked).toMatchObject({ code: 0, stderr: expect.stringContaining("unfinished tasks are paused") });
  expect(play.requests("executor")).toHaveLength(2);

  const resumed = await runCommand(["resume", name, "--json"], variables);
  expect(resumed.code, resumed.stderr).toBe(0);
  expect(git(cwd, "show", `${JSON.parse(resumed.stdout).result.branch}:sum.js`)).toBe(FIXED_SUM.trim());
  expect(play.requests("executor")).toHaveLength(3);
  expect(stderr + resumed.stderr + resumed.stdout).not.toContain(KEY);
});

test("a batch shares the engine of another command, and takes over when that one ends", async () => {
  const [cwd, variables, joined, left] = [temporaryRepository(SUM), alone(), gate(), gate()];
  const short = stage.agents.cast({ executor: [() => joined.opened.then(() => submitWork())] });
  const long = stage.agents.cast({ executor: [() => left.opened.then(() => calls(FIX)), submitWork()] });
  const file = join(variables.PROOFLOOP_HOME, "tasks.jsonl");
  writeFiles(variables.PROOFLOOP_HOME, {
    "tasks.jsonl": JSON.stringify({ task: long.task, workflow: "quick", checks: [] }),
  });
  const first = startCommand(["run", short.task, ...QUICK], variables, { cwd });
  await expect.poll(first.stderr).toMatch(NAME);
  const second = startCommand(["batch", file, "--json"], variables, { cwd });
  await expect.poll(() => long.requests("executor")).toHaveLength(1);
  joined.open();
  await first.ended;
  left.open();

  const { code, stdout, stderr } = await second.ended;
  expect([code, stderr]).toEqual([0, expect.stringContaining("this one runs the engine now")]);
  expect(git(cwd, "show", `${JSON.parse(stdout).tasks[0].result.branch}:sum.js`)).toBe(FIXED_SUM.trim());
});

test("a spent budget gives 1 until it is raised, and wrong input gives 2", async () => {
  const repo = temporaryRepository(SUM);
  const proofloop = (...args) => runCommand(args, besideServer());
  const { task } = stage.agents.cast({ executor: [calls(FIX), submitWork()] });
  const spent = await proofloop("run", task, "--repo", repo, "--yes", "--check", "true", "--budget", "1");
  expect(spent).toMatchObject({ code: 1, stderr: expect.stringContaining("with a higher --budget") });
  expect(await proofloop("resume", NAME.exec(spent.stderr)[0], "--budget", "900000")).toMatchObject({ code: 0 });

  const cases = [
    [["run", "Fix it"], "not a git repository"],
    [["run", " "], "must not be blank"],
    [["run", "Fix it", "--max-cost", "$2"], "--max-cost: must be a number above 0"],
    [["approve", "no-such-1"], 'no task "no-such-1"'],
    [["cancle"], "Did you mean cancel?"],
  ];
  expect(await Promise.all(cases.map(([args]) => proofloop(...args)))).toEqual(
    cases.map(([, said]) => ({ code: 2, stdout: "", stderr: expect.stringContaining(said) })),
  );
});
