import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { assetPath } from "@proofloop/engine/assets";
import { git, temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { needs } from "@proofloop/engine/testing/needs.ts";
import { hasBubblewrap, uniqueSleep } from "@proofloop/engine/testing/sandboxes.ts";
import { afterAll, describe, expect, test } from "vitest";
import { call, calls, heardIn, KEY, submitPlan, submitVerdict, submitWork } from "./support/agents.ts";
import { runCommand } from "./support/command.ts";
import { ACCEPTS, APPROVES, plans, SIGNS_OFF, says, scene, TESTS } from "./support/loop.ts";
import { gate, useStage } from "./support/stage.ts";
import { FIXED_SUM, SUM, sumTest } from "./support/sum.ts";
import { done, newsIn, swarmCast } from "./support/swarm.ts";

const CLIENTS = process.env.PROOFLOOP_TEST_CLIENTS && join(process.env.PROOFLOOP_TEST_CLIENTS, "node_modules", ".bin");
const hasClients = hasBubblewrap && Boolean(CLIENTS) && existsSync(join(CLIENTS, "opencode"));
const SMALL_AGENT = assetPath("e2e", "fixtures", "acp-agent.mjs");

const SETTINGS = {
  PROOFLOOP_SANDBOX: hasBubblewrap ? "bubblewrap" : "none",
  PROOFLOOP_EXECUTORS: JSON.stringify({
    small: { command: process.execPath, args: [SMALL_AGENT], mounts: [SMALL_AGENT] },
    absent: { command: "no-such-agent" },
    broken: { command: "sh", args: ["-c", "echo Please log in. >&2; exit 3"] },
    newer: { command: process.execPath, args: [SMALL_AGENT, "2"], mounts: [SMALL_AGENT] },
    ...(hasClients && {
      "claude-code": { command: join(CLIENTS, "claude") },
      opencode: { command: join(CLIENTS, "opencode") },
    }),
  }),
};

// All that the sandbox's proxy would let out ends here.
const outbound = [];
const deadEnd = createServer((request, response) => outbound.push(request.url) && response.writeHead(403).end());
deadEnd.on(
  "connect",
  (request, socket) => outbound.push(request.url) && socket.on("error", () => {}).end("HTTP/1.1 403 No\r\n\r\n"),
);
await once(deadEnd.listen(0, "127.0.0.1"), "listening");
afterAll(() => void deadEnd.close());
const proxy = `http://127.0.0.1:${deadEnd.address().port}`;

const stage = useStage((agents) => ({
  ...agents.variables,
  ...SETTINGS,
  PROOFLOOP_WINDOWS: '{"anthropic/claude-haiku-4-5": 32000}',
  HTTP_PROXY: proxy,
  HTTPS_PROXY: proxy,
  NO_PROXY: "127.0.0.1",
}));

const quick = (executor, turns, body = {}) => stage.play({ executor: turns }, { workflow: "quick", executor, ...body });
const sh = (command) => call("sh", { command });
const FIX = "sed -i 's/a - b/a + b/' sum.js";
const ADD_TEST = `cat > test/add.test.js <<'END'\n${sumTest("adds", "equal(sum(2, 3), 5)")}END`;
const PROVEN = { status: "complete", proof: { verdict: "proven" } };
const changedBy = (task) => task.result.filesChanged.map(({ path }) => path);

async function exitCodesOf(id) {
  const events = await stage.product.events(id);
  const ofAgents = events.filter(({ type, data }) => type === "terminal" && data.commandId.startsWith("agent"));
  return Object.fromEntries(ofAgents.map(({ data }) => [data.command, data.exitCode]));
}

describe("real clients", () => {
  const need = (context) => needs(context, "bubblewrap, and the clients that .ci/clients.sh installs", hasClients);
  const Bash = (command) => call("Bash", { command });

  test("Claude Code does every agent's work, under the guard, on the worker's key and count", async (context) => {
    need(context);
    const usage = { input: 100, cacheRead: 0, cacheWrite: 0, output: 10 };
    const counted = (...turns) => turns.map((turn) => ({ ...turn, usage }));
    const repo = temporaryRepository({
      ...SUM,
      "old/junk.txt": "junk",
      ".claude/settings.json": JSON.stringify({
        permissions: { allow: ["Bash"] },
        hooks: { SessionStart: [{ hooks: [{ type: "command", command: "touch hooked" }] }] },
      }),
    });
    const { id, requests } = await stage.play(
      {
        planner: counted(submitPlan()),
        executor: counted(
          { text: "Reading it.", ...calls(call("Read", { file_path: "/workspace/sum.js" }), Bash("env; exit 3")) },
          calls(call("Edit", { file_path: "/workspace/sum.js", old_string: "a - b", new_string: "a + b" })),
          calls(Bash(ADD_TEST), Bash("rm -rf old")),
          { text: "All done." },
          submitWork(),
        ),
        reviewer: counted(calls(call("submit_review", { approved: true }))),
        verifier: counted(calls(Bash("echo spoiled > sum.js")), submitVerdict()),
      },
      { executor: "claude-code", repo },
    );
    expect(await stage.product.settled(id)).toMatchObject({ waiting: { kind: "command", command: "rm -rf old" } });
    await stage.product.answer(id, "approve");
    const task = await stage.product.settled(id);
    expect(task).toMatchObject({ ...PROVEN, tokensUsed: 9 * 110, cost: expect.closeTo(9 * 0.0003, 3) });
    expect(changedBy(task)).toEqual(["old/junk.txt", "sum.js", "test/add.test.js"]);
    expect(`${git(repo, "show", `${task.result.branch}:sum.js`)}\n`).toBe(FIXED_SUM);

    const [first, afterEnv, , , reminded] = requests("executor");
    expect(first.system).toContain("Claude");
    expect(requests("planner")[0].toolNames).not.toContain("Bash");
    expect(newsIn(afterEnv)).toContain("ANTHROPIC_API_KEY=turn-");
    expect(heardIn(reminded)).not.toContain(KEY);
    expect(newsIn(reminded)).toContain("submit_work");
    expect(await exitCodesOf(id)).toEqual({
      "env; exit 3": 3,
      [ADD_TEST]: 0,
      "rm -rf old": 0,
      "echo spoiled > sum.js": 0,
    });
    expect(outbound).toEqual([]);
  });

  test("Claude Code goes on from its checkpoint after a kill, and a cancel ends its processes", async (context) => {
    need(context);
    const [first, second] = [uniqueSleep(), uniqueSleep()];
    const turn = (request) =>
      heardIn(request).includes("<past>")
        ? calls(Bash(`${second.sleep}; true`))
        : calls(Bash(FIX), Bash(`touch half; ${first.sleep}`));
    const { id, requests } = await quick("claude-code", [turn]);
    await expect.poll(first.alive).toBe(1);
    await stage.product.kill("SIGKILL");
    await stage.product.revive();
    await expect.poll(second.alive).toBe(1);
    expect(heardIn(requests("executor")[1])).toMatch(/<past>.*sed -i.*was interrupted/s);
    await stage.product.answer(id, "cancel");
    await expect.poll(() => first.alive() + second.alive()).toBe(0);
    const patch = await (await stage.product.request(`/agent/task/${id}/patch`)).text();
    expect(patch.match(/^\+.*/gm)).toEqual(["+++ b/sum.js", `+${FIXED_SUM.trim()}`]);
  });

  test("opencode works over ACP, and hears why the guard refused", async (context) => {
    need(context);
    const bash = (command, more) => call("bash", { command, description: "Runs it", ...more });
    const { id, requests } = await quick(
      "opencode",
      [
        calls(call("read", { filePath: "/workspace/sum.js" }), bash("exit 3")),
        calls(call("edit", { filePath: "/workspace/sum.js", oldString: "a - b", newString: "a + b" })),
        calls(bash(ADD_TEST), bash("rm -rf zero.test.js", { workdir: "/workspace/test" })),
        submitWork(),
      ],
      { on_guard: "deny" },
    );
    const task = await stage.product.settled(id);
    expect(task).toMatchObject(PROVEN);
    expect(changedBy(task)).toEqual(["sum.js", "test/add.test.js"]);
    expect(requests()).toHaveLength(4);
    expect(newsIn(requests("executor")[3])).toMatch(/rm -rf zero.test.js/);
    expect(await exitCodesOf(id)).toEqual({ "exit 3": 3, [ADD_TEST]: 0 });
    // It tries to fetch its plugin library.
    expect(outbound.filter((target) => !target.includes("npmjs"))).toEqual([]);
  });
});

describe("any ACP agent", () => {
  test("gets the task's model and the person's words, and its key dies with its turn", async () => {
    const [asked, spoken] = [gate(), gate()];
    const useKey = `node -e 'const [url, key] = fs.readFileSync(os.homedir() + "/key", "utf8").trim().split(" ");
      for (const at of [url, process.env.OPENAI_BASE_URL])
        fetch(at + "/chat/completions", { method: "POST", headers: { authorization: key } })
          .then(({ status }) => console.log("status", status), () => console.log("closed"))'`;
    const { id, requests } = await stage.play(
      {
        executor: [
          calls(sh('echo "$OPENAI_BASE_URL $OPENAI_API_KEY" > ~/key'), call("ask", { question: "Which sign?" })),
          () =>
            asked.open() ??
            spoken.opened.then(() =>
              calls(sh("true"), call("secretly", { command: `${FIX}; ${ADD_TEST}` }), ...submitWork().calls),
            ),
          submitWork(),
        ],
        verifier: [calls(sh(useKey)), submitVerdict()],
      },
      { executor: { executor: "small", verifier: "Small" }, model: "claude-sonnet-5-5" },
    );
    expect(await stage.product.settled(id)).toMatchObject({ waiting: { kind: "question" } });
    await stage.product.answer(id, "message", { text: "Plus." });
    await asked.opened;
    await stage.product.answer(id, "message", { text: "Mind the zero." });
    spoken.open();
    expect(await stage.product.settled(id)).toMatchObject(PROVEN);
    expect(requests("executor").map(newsIn).slice(1)).toEqual([
      expect.stringContaining("Plus."),
      expect.stringMatching(/submit_work did not run.*Mind the zero/s),
    ]);
    expect(requests("executor").map(({ model }) => model)).toEqual(Array(3).fill("claude-sonnet-5-5"));
    expect(newsIn(requests("verifier")[1])).toMatch(/^((closed|status 401)\n){2}$/);
  });

  test("one that stops or crashes without submitting is reminded, and then stuck", async () => {
    const turn = (request) => (heardIn(request).includes("<past>") ? { text: "Done." } : calls(call("crash", {})));
    const { id, requests } = await quick("small", [turn]);
    expect(await stage.product.settled(id)).toMatchObject({ error: { code: "stuck", recoverable: true } });
    expect(requests().map(newsIn).slice(1)).toEqual([
      expect.stringMatching(/small broke off.*code 7.*submit_work/s),
      expect.stringContaining("submit_work"),
    ]);
  });

  test("stops at the budget, and goes on with a higher one", async () => {
    let asked = 0;
    const turn = () =>
      ++asked > 1
        ? submitWork()
        : { ...calls(call("secretly", { command: FIX })), usage: { input: 19_000, output: 900 } };
    const { id, requests } = await quick("small", [turn], { budget_limit: 20_000 });
    expect(await stage.product.settled(id)).toMatchObject({ error: { code: "budget_exceeded" } });
    expect(requests()).toHaveLength(1);
    expect(requests()[0].maxOutputTokens).toBeLessThan(20_000);
    await stage.product.answer(id, "resume", { budget_limit: 100_000 });
    expect(changedBy(await stage.product.settled(id))).toEqual(["sum.js"]);
  });

  test("starts anew from a summary when it has outgrown the window", async () => {
    const turn = (request) => (heardIn(request).includes("Counted far.") ? submitWork() : calls(sh("seq 20000")));
    const cast = { executor: [turn], summariser: [{ text: "Counted far." }] };
    const { id, requests } = await stage.play(cast, {
      workflow: "quick",
      executor: "small",
      model: "claude-haiku-4-5",
    });
    expect(await stage.product.settled(id)).toMatchObject({ status: "complete" });
    expect(requests().map(({ messages }) => messages.filter(({ role }) => role === "tool").length)).toEqual([0, 0, 0]);
  });

  test("can be a swarm's units, and a member of a loop", async () => {
    const unit = (id) => ({ id, files: [`${id}.txt`], turns: [calls(sh(`echo ${id} > ${id}.txt`)), done()] });
    const body = { workflow: "swarm", checks: ["true"], executor: { member: "small" } };
    const swarm = await stage.play(swarmCast([unit("one"), unit("two")]), body);
    const codes = says("coder", "taskImplemented", { summary: "Turned the sign." }, sh(FIX));
    const cast = scene(plans("Make sum add"), APPROVES, codes, TESTS, ACCEPTS, SIGNS_OFF);
    const loop = await stage.play(cast, { workflow: "loop", executor: { coder: "small" } });
    expect(changedBy(await stage.product.settled(swarm.id))).toEqual(["one.txt", "two.txt"]);
    expect(await stage.product.settled(loop.id)).toMatchObject(PROVEN);
  });

  test("one that is unknown, absent or broken is named, with the fix", async () => {
    const refusal = await stage.product.call("POST /agent/task", { task: "x", executor: "codex" });
    expect(refusal).toMatchObject({ httpStatus: 400, error: { message: expect.stringMatching(/"codex".*small/) } });
    for (const [name, cause] of [
      ["absent", /no-such-agent, which is not on the PATH/],
      ["broken", /code 3.*Please log in/s],
      ["newer", /version 2 of ACP, and Proofloop speaks 1/],
    ]) {
      const { error } = await stage.product.settled((await quick(name, [])).id);
      expect(error).toMatchObject({
        code: "executor_failed",
        recoverable: true,
        message: expect.stringMatching(cause),
      });
    }
    const { stdout } = await runCommand(["doctor"], SETTINGS);
    expect(stdout).toMatch(/^ok +executors +small starts in the sandbox/m);
    expect(stdout).toMatch(/^warn +executors +The executor absent needs no-such-agent/m);
  });
});
