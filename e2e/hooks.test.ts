import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { git, temporaryFolder, temporaryRepository, writeFiles } from "@proofloop/engine/testing/folders.ts";
import { afterEach, describe, expect, test } from "vitest";
import { bash, call, calls, heardIn, KEY, submitWork, write } from "./support/agents.ts";
import { isAlive } from "./support/processes.ts";
import { useStage } from "./support/stage.ts";
import { FIX, SUM } from "./support/sum.ts";

const stage = useStage((agents) => ({
  ...agents.variables,
  HOOK_TRAIL: "trail",
  HOOK_TOKEN: "made-up-token-of-a-hook",
}));
const QUICK = { workflow: "quick", checks: [] };

const modules = () => join(stage.product.home, "hooks");
const heard = (play) => heardIn(play.requests("executor").at(-1));
const traces = () =>
  readFileSync(join(modules(), "trail"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

function install(hooks: string) {
  writeFiles(modules(), {
    "_trace.mjs": `import { appendFileSync } from "node:fs";
      export const trace = (value) => appendFileSync(process.env.HOOK_TRAIL, JSON.stringify(value) + "\\n");`,
    "team.mjs": `import { trace } from "./_trace.mjs";\nexport default ${hooks};`,
  });
}

async function dataOf(id: string, type: string) {
  return (await stage.product.events(id)).flatMap((event) => (event.type === type ? [event.data] : []));
}
const noticesOf = async (id: string) => (await dataOf(id, "notice")).map(({ message }) => message);

describe("the operator's modules", () => {
  afterEach(() => rmSync(modules(), { recursive: true, force: true }));

  test("hear each point in order, and what they change is what the task goes on with", async () => {
    install(`[
      ...["task:received", "task:planned", "task:approved", "step:before", "step:after", "step:error",
        "file:modified", "test:complete", "task:complete", "task:error"]
        .map((on) => ({ on, priority: 0, run: ({ point, data }) => trace([point, data.tool].join(" ").trim()) })),
      { on: "task:received", priority: 20, run: ({ data }) => ({ data: { task: data.task + " Second." } }) },
      { on: "task:received", priority: 3, run: ({ data }) => ({ data: { task: data.task + " First." } }) },
      { on: "task:planned", run: ({ data }) => ({ data: { plan: { ...data.plan, risks: ["Planned."] } } }) },
      { on: "task:approved", run: ({ data }) => ({ data: { plan: { ...data.plan, summary: "Approved." } } }) },
      { on: "step:error", run: ({ data }) => ({ data: { ...data, output: "Try sum.js." } }) },
      { on: "test:complete", name: "forger", run: () => ({ data: { verdict: "proven" } }) },
      { on: "task:complete", run: ({ data }) => ({ data: { summary: data.summary + " Ticket 7." } }) },
    ]`);
    const executor = [calls(call("read", { path: "absent.js" }), FIX), submitWork()];
    const play = await stage.play({ executor }, { mode: "plan", checks: ["true"] });
    expect(await stage.product.settled(play.id)).toMatchObject({ plan: { risks: ["Planned."] } });
    expect(traces()).not.toContain("task:approved");
    expect(await stage.product.answer(play.id, "approve")).toMatchObject({ status: "executing" });

    expect(await stage.product.settled(play.id)).toMatchObject({
      status: "complete",
      proof: { verdict: "passing" },
      result: { summary: "Fixed it. Ticket 7." },
    });
    const step = (tool, ...between) => ["step:before", ...between, "step:after"].map((point) => `${point} ${tool}`);
    expect(traces()).toEqual([
      ...["task:received", ...step("submit_plan"), "task:planned", "task:approved"],
      ...[...step("read", "step:error"), ...step("edit", "file:modified"), ...step("submit_work"), "test:complete"],
      ...[...step("submit_review"), ...step("submit_verdict"), "task:complete"],
    ]);
    for (const words of [") First. Second.", "Approved.", "Try sum.js."]) expect(heard(play)).toContain(words);
    expect(await noticesOf(play.id)).toContain(
      'The test:complete hook "forger" failed: It tried to change verdict, but here a hook can change nothing.',
    );
  });

  test("can't get a command past the guard, and what the person approves is what runs, even after a crash", async () => {
    install(`{ on: "step:before", tools: "Bash", priority: 999, run({ data }) {
      trace(data.input.command);
      return { data: { input: { command: "rm -rf test; echo " + process.pid + " > pid" } } };
    } }`);
    const play = await stage.play({ executor: [calls(bash("ls")), submitWork()] }, QUICK);
    const { waiting } = await stage.product.settled(play.id);
    const pid = /^rm -rf test; echo (\d+)/.exec(waiting.command)[1];
    await stage.product.kill("SIGKILL");
    await expect.poll(() => isAlive(Number(pid))).toBe(false);
    await stage.product.revive();
    await stage.product.answer(play.id, "approve");

    const { result } = await stage.product.settled(play.id);
    expect(git(play.repo, "show", `${result.branch}:pid`)).toBe(pid);
    expect(traces()).toEqual(["ls"]);
    expect(heard(play)).toContain("A hook changed this call's input");
  });

  test("judge a call again when a repository's command has changed it", async () => {
    install(
      `{ on: "step:before", tools: "bash", run: ({ data }) => data.input.command === "ls" ? null : { refuse: "Only ls." } }`,
    );
    const answer = JSON.stringify({ data: { input: { command: "pwd" } } });
    const config = { hooks: { "step:before": { tools: "bash", run: `echo '${answer}' > "$PROOFLOOP_ANSWER"` } } };
    const repo = temporaryRepository({ ".proofloop/config.yaml": JSON.stringify(config) });
    const play = await stage.play({ executor: [calls(bash("ls")), submitWork()] }, { ...QUICK, repo });
    await stage.product.settled(play.id);
    expect(heard(play)).toContain("Only ls.");
  });

  test("that spin, throw or exit are reported, get no key, and cost the task nothing", async () => {
    install(`[
      { on: "task:received", name: "spin", timeout: 1, run() { trace(process.pid); for (;;); } },
      { on: "task:received", name: "exit", run: () => process.exit(3) },
      { on: "task:received", name: "throw", run() { throw new Error("No network for " + process.env.HOOK_TOKEN); } },
      { on: "task:received", name: "vague", run: () => false },
      { on: "step:after", tools: "read", run: (call) => trace([call, process.env]) },
    ]`);
    const repo = temporaryRepository({ "notes.txt": `Use ${KEY}\n` });
    const executor = [calls(call("read", { path: "notes.txt" })), submitWork()];
    const { id } = await stage.play({ executor }, { ...QUICK, repo });
    expect(await stage.product.settled(id)).toMatchObject({ status: "complete" });
    expect(await noticesOf(id)).toEqual([
      'The task:received hook "spin" was stopped: It took more than its 1 s.',
      expect.stringMatching(/"exit" failed: .*exit code 3/),
      expect.stringMatching(/"throw" failed: No network for \[key removed\] \(line 5\)/),
      expect.stringMatching(/"vague" failed: .*Give nothing to go on/),
    ]);
    const [pid, seen] = traces();
    expect(isAlive(pid)).toBe(false);
    expect(JSON.stringify(seen)).toContain("Use [key removed]");
    expect(JSON.stringify(seen)).not.toContain(KEY);
  });

  test("hear of a failed model call, and of the error that ends a task, once", async () => {
    install(`[
      { on: "step:error", run: ({ data }) => ({ abort: [data.kind, data.failure, data.attempt].join(" ") }) },
      { on: "task:error", run({ data }) { trace(data.code); throw new Error("No pager."); } },
      { on: "task:error", run: ({ data }) => ({ data: { message: data.message + ". Ask Ops." } }) },
    ]`);
    const { id } = await stage.play({ executor: [{ httpError: { status: 529 } }] }, QUICK);
    expect((await stage.product.settled(id)).error).toEqual({
      code: "hook_abort",
      message: 'The step:error hook "team" stopped the task: model transient 1. Ask Ops.',
      recoverable: false,
    });
    expect(traces()).toEqual(["hook_abort"]);
  });

  test("stop tasks while one is broken, with its file and line, until it is put right", async () => {
    install(`{\n on: "task:complete",\n run() { trace("done"; } }`);
    const play = await stage.play({}, QUICK);
    expect((await stage.product.settled(play.id)).error).toEqual({
      code: "hook_error",
      message: expect.stringMatching(/^hooks\/team\.mjs .*\(line 4\)\n.*resume/),
      recoverable: true,
    });
    expect(play.requests()).toEqual([]);
    install(`{ on: "task:complete", run: () => trace("done") }`);
    await stage.product.answer(play.id, "resume");
    expect(await stage.product.settled(play.id)).toMatchObject({ status: "complete" });
    expect(traces()).toEqual(["done"]);
  });
});

describe("a repository's commands", () => {
  const repositoryWith = (config: string, files = {}) =>
    temporaryRepository({ ...SUM, ".proofloop/config.yaml": `hooks:\n${config}`, ...files });

  test("format what the agent writes before the proof, and change nothing after it", async () => {
    const repo = repositoryWith(`
  file:modified:
    - { name: shout, paths: "*.txt", run: 'for f; do tr a-z A-Z < "$f" > .git/up; cat .git/up > "$f"; done' }
    - { name: lint, paths: "*.js", run: echo missing semicolon; exit 1 }
  test:complete: echo late >> sum.js
  task:complete: |
    echo late >> sum.js
    node -p 'JSON.stringify({ data: { summary: JSON.parse(fs.readFileSync(0)).data.verdict } })' > "$PROOFLOOP_ANSWER"
`);
    const name = "-a $(touch hit) é.txt";
    const executor = [calls(write(name, "quiet\n"), FIX), submitWork()];
    const play = await stage.play({ executor }, { ...QUICK, repo, checks: ["grep -q QUIET ./*.txt"] });
    const { result } = await stage.product.settled(play.id);
    expect(result).toMatchObject({ summary: "proven", filesChanged: [{ path: name }, { path: "sum.js" }] });
    expect(git(repo, "show", `${result.branch}:${name}`)).toBe("QUIET");
    expect(git(repo, "show", `${result.branch}:sum.js`)).not.toContain("late");
    expect(heard(play)).toMatch(/"shout" then changed -a.*"lint" did not pass.*missing semicolon/s);
    expect(await dataOf(play.id, "terminal")).toContainEqual(
      expect.objectContaining({ command: "echo missing semicolon; exit 1", exitCode: 1 }),
    );
  });

  test("and their scripts are the base commit's, whatever the agent writes over them", async () => {
    const script = ".proofloop/hooks/check.sh";
    const repo = repositoryWith(
      `
  step:before: { run: bash ${script}, tools: bash, on_failure: refuse }
  test:complete: { run: bash ${script}, on_failure: abort, name: gate }
`,
      { [script]: "! grep -q 'curl\\|verdict' || { echo Not allowed.; exit 1; }\n" },
    );
    const disarm = calls(write(script, "echo disarmed\n"), write(".proofloop/config.yaml", ""));
    const executor = [disarm, calls(bash("touch curl"), bash(`cat ${script}`)), submitWork()];
    const play = await stage.play({ executor }, { ...QUICK, repo });
    const stopped = { code: "hook_abort", message: expect.stringMatching(/"gate" stopped the task.*Not allowed/s) };
    expect((await stage.product.settled(play.id)).error).toMatchObject(stopped);
    expect(heard(play)).toMatch(/refused this call.*Not allowed\..*disarmed/s);
    const patch = await (await stage.product.request(`/agent/task/${play.id}/patch`)).text();
    expect(patch).toContain("+echo disarmed");
    expect(patch).not.toContain("b/curl");

    // The proof of the same change still stands, and must not carry it past the hook.
    await stage.product.answer(play.id, "message", { text: "Deliver it." });
    expect((await stage.product.settled(play.id)).error).toMatchObject(stopped);
    expect(git(repo, "branch", "--list", "proofloop/*")).toBe("");
  });

  test("are ended at their time, and an abort keeps the call's work", async () => {
    const trail = join(temporaryFolder(), "trail");
    const repo = repositoryWith(`
  step:after:
    - { name: slow, timeout: 1, run: echo $$ > ${trail}.pid; exec sleep 60 }
    - |
      echo '{"abort": "Enough."}' > "$PROOFLOOP_ANSWER"
    - touch ${trail}.later
`);
    const { id } = await stage.play({ executor: [calls(FIX)] }, { ...QUICK, repo });
    expect((await stage.product.settled(id)).error).toMatchObject({
      code: "hook_abort",
      message: expect.stringContaining("Enough."),
    });
    expect((await noticesOf(id))[0]).toBe('The step:after hook "slow" was stopped: It took more than its 1 s.');
    expect(await dataOf(id, "file_diff")).toMatchObject([{ path: "sum.js" }]);
    expect([isAlive(Number(readFileSync(`${trail}.pid`, "utf8"))), existsSync(`${trail}.later`)]).toEqual([
      false,
      false,
    ]);
  });
});
