import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { git, temporaryFolder, temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { expect, test } from "vitest";
import { bash, call, calls, heardIn, turnOf, write } from "./support/agents.ts";
import { allEvents } from "./support/client.ts";
import { gate, useStage } from "./support/stage.ts";
import { SUM } from "./support/sum.ts";
import {
  agentIn,
  approve,
  done,
  newsIn,
  planOf,
  RECEIPTS,
  swarmCast,
  unitIn,
  useSwarms,
  writer,
} from "./support/swarm.ts";

const stage = useStage();
const swarm = useSwarms(stage);

test("six units with a diamond of dependencies end as one proven branch", async () => {
  const { product } = stage;
  const play = await stage.play(swarmCast(RECEIPTS), { workflow: "swarm", mode: "plan", review: true });
  expect(await product.settled(play.id)).toMatchObject({ status: "awaiting_approval", plan: { steps: { length: 6 } } });
  const circular = {
    summary: "",
    steps: [{ id: "a", title: "A", files: [], risk: "low", dependsOn: ["a"] }],
    risks: [],
  };
  await expect(product.answer(play.id, "approve", { plan: circular })).rejects.toThrow(/400.*a → a/);
  await product.answer(play.id, "approve");
  const waiting = await product.settled(play.id);
  expect(waiting).toMatchObject({ status: "awaiting_review", proof: { verdict: "proven" }, swarm: { progress: 100 } });
  await product.answer(play.id, "approve");

  const { result, tokensUsed, swarm: summary } = await product.settled(play.id);
  expect(git(play.repo, "rev-list", "--count", `HEAD..${result.branch}`)).toBe("1");
  expect(result.filesChanged.map(({ path }) => path)).toEqual(RECEIPTS.flatMap(({ files }) => files).sort());
  expect(result.summary).toContain("- Total the bill: Added src/total.js with a test.");
  expect(summary.units.map(({ agent }) => agent)).toEqual([
    "generalist",
    "frontend",
    "backend",
    ...Array(3).fill("generalist"),
  ]);
  expect(tokensUsed).toBeGreaterThan(summary.units.reduce((sum, unit) => sum + unit.tokensUsed, 0));
  const first = play.requests().find((request) => unitIn(request) === "tax").messages[0].text;
  expect(first).toContain("\nYour unit: Work out the tax\n");
  expect(first).toContain("It needs subtotal from subtotal: subtotal(cart): cents");

  const events = await product.events(play.id);
  const shown = events.flatMap(({ type, data }) => (type === "swarm" ? [data.units] : []));
  expect(new Set(shown.map(([subtotal]) => subtotal.progress))).toEqual(new Set([0, 60, 100]));
  expect(events.filter(({ type }) => type === "file_diff")).toHaveLength(12);
  // The proof's run B is the last landing's, which had all the tests.
  expect(waiting.proof.checks[0].tests.passed).toBe(7);
  expect(events.filter(({ data }) => data.commandId?.startsWith("B-") && !data.unit)).toEqual([]);
  expect(events.filter(({ type }) => type === "complete")).toHaveLength(1);
});

test("a faulty plan goes back to the overseer with the reasons", async () => {
  const faulty = planOf([
    writer("a", { dependsOn: ["b"], checks: ["git push --force"], model: "openai/gpt-5" }),
    writer("b", { dependsOn: ["a", "ghost"], files: ["./a.txt"], model: "nonsense" }),
  ]);
  const cast = { ...swarmCast([writer("a")]), planner: [faulty, planOf([writer("a")])] };
  const { task, requests } = await swarm(cast);
  const told = newsIn(requests("planner")[1]);
  for (const reason of [
    "a → b → a",
    '"ghost", which is no unit',
    "both own a.txt",
    "forced push",
    "nonsense",
    "another provider's",
  ])
    expect(told).toContain(reason);
  expect(task.status).toBe("complete");
});

test("ownership holds for the editing tools and the shell, and one agent's git is its own", async () => {
  const [written, meddled] = [gate(), gate()];
  const owner = writer("owner", {
    files: ["lib"],
    turns: [
      calls(write("lib/a.txt", "mine\n")),
      () => {
        written.open();
        return meddled.opened.then(() => calls(bash("cat lib/a.txt")));
      },
      done(),
    ],
  });
  const meddler = writer("meddler", {
    turns: [
      () => written.opened.then(() => calls(write("lib/a.txt", "theirs\n"))),
      calls(bash("git stash -u; mkdir -p lib; echo theirs > lib/b.txt; echo ok > meddler.txt; echo ok > shared.txt")),
      calls(bash("ls lib/b.txt")),
      () => {
        meddled.open();
        return done();
      },
    ],
  });
  const { task, requests, fileOf } = await swarm(swarmCast([owner, meddler]));
  const [, refusal, undone, listing] = requests().filter((request) => unitIn(request) === "meddler");
  expect(newsIn(refusal)).toContain("lib/a.txt (owner)");
  expect(newsIn(undone)).toContain("lib/b.txt (owner)");
  expect(newsIn(listing)).toContain("No such file");
  expect(newsIn(requests().findLast((request) => unitIn(request) === "owner"))).toContain("mine");
  expect(task.result.filesChanged.map(({ path }) => path)).toEqual(["lib/a.txt", "meddler.txt", "shared.txt"]);
  expect(fileOf("lib/a.txt")).toBe("mine");
});

test("two units that pass alone and fail together are caught, and the later one puts it right", async () => {
  const unit = (id) => ({
    id,
    files: [`ports/${id}`],
    turns: [
      calls(write(`ports/${id}`, "80\n")),
      done(),
      (request) => calls(write(`ports/${id}`, /fails together/.test(newsIn(request)) ? "81\n" : "80\n")),
      done(),
    ],
  });
  const checks = ["! cat ports/* | sort | uniq -d | grep ."];
  const { task, fileOf, report } = await swarm(swarmCast([unit("web"), unit("api")]), { checks });
  expect(task.status).toBe("complete");
  expect([fileOf("ports/web"), fileOf("ports/api")].sort()).toEqual(["80", "81"]);
  expect((await report()).agents.map(({ attempt }) => attempt).sort()).toEqual([1, 2]);
});

test("units that are ready together land under one run of the checks, and a bad one among them is singled out", async () => {
  async function play(badUnit) {
    const go = join(temporaryFolder(), "go");
    // The first unit's merged check hangs until the others are all waiting behind it.
    const checks = [`test ! -f first.txt || until [ -f ${go} ]; do sleep 0.1; done; test ! -f ${badUnit}.txt`];
    const queued = gate();
    const later = (id) =>
      writer(id, {
        turns: [() => queued.opened.then(() => writer(id).turns[0]), done(), calls(bash(`rm ${id}.txt`)), done()],
      });
    const units = [writer("first"), ...["a", "b", "c"].map(later)].map((unit) => ({ ...unit, checks: ["true"] }));
    const { id } = await stage.play(swarmCast(units), { workflow: "swarm", checks });
    const merging = async () =>
      (await stage.product.task(id)).swarm?.units.filter(({ activity }) => activity.startsWith("Merging")).length;
    await expect.poll(merging).toBe(1);
    queued.open();
    await expect.poll(merging).toBe(4);
    writeFileSync(go, "");
    await stage.product.settled(id);
    return (await stage.product.call(`GET /agent/task/${id}/agents`)).agents.slice(1);
  }
  const [clean, spoiled] = await Promise.all([play("none"), play("b")]);
  expect(new Set(clean.map(({ checks }) => checks[1].checkpoint)).size).toBe(1);
  expect(clean.map(({ filesChanged }) => filesChanged)).toEqual([["a.txt"], ["b.txt"], ["c.txt"]]);
  expect(spoiled.map(({ attempt, status }) => `${status} ${attempt}`)).toEqual(["done 1", "done 2", "done 1"]);
});

test("what only the full proof finds goes to the integrator, and the final review sends back only the unit at fault", async () => {
  const rejection = { approved: false, issues: [{ path: "b.txt", message: "Shout it." }], suggestions: [] };
  const b = writer("b", { turns: [...writer("b").turns, calls(write("b.txt", "B\n")), done()] });
  const helpers = {
    integrator: [calls(write("wired.txt", "yes\n")), done()],
    finalReview: [
      (request) => (heardIn(request).includes("\n+B\n") ? approve : calls(call("submit_review", rejection))),
    ],
  };
  // It fails on the base too, so no unit is blamed for it.
  const { task, requests, fileOf } = await swarm(swarmCast([writer("a"), b], helpers), {
    checks: ["test -f wired.txt"],
  });
  expect(task).toMatchObject({ status: "complete", proof: { verdict: "proven" } });
  expect(heardIn(requests().find((request) => agentIn(request) === "integrator"))).toContain(
    '<proof verdict="failed">',
  );
  expect(requests().filter((request) => unitIn(request) === "a")).toHaveLength(2);
  expect(newsIn(requests().filter((request) => unitIn(request) === "b")[2])).toContain("b.txt: Shout it.");
  expect(fileOf("b.txt")).toBe("B");
});

test("manual delegation gives all to one agent, and auto waits for no approval", async () => {
  const whole = writer("whole");
  const manual = await swarm(swarmCast([writer("a"), writer("b", { files: ["a.txt"] })], {}, [whole]), {
    swarm: { delegation: "manual" },
  });
  expect(manual.task).toMatchObject({ status: "complete", swarm: { units: [{ id: "whole" }] } });
  const auto = await swarm(swarmCast([writer("a")]), { mode: "plan", swarm: { delegation: "auto" } });
  expect(auto.task.status).toBe("complete");
});

test("a saved plan and team run again with no overseer", async () => {
  const units = [writer("a"), writer("b", { dependsOn: ["a"] })];
  const first = await swarm(swarmCast(units), { swarm: { max_agents: 3 } });
  const saved = async (kind) => (await stage.product.request(`/agent/task/${first.id}/${kind}.yaml`)).text();
  const repo = temporaryRepository({ ...SUM, ".proofloop/plans/twice.yaml": await saved("plan") });
  const again = await swarm(swarmCast(units), { repo, swarm: { plan: "twice", team: await saved("team") } });
  expect(again.requests("planner")).toEqual([]);
  const foreign = await swarm(swarmCast(units), { swarm: { plan: "steps: [{ title: A, model: openai/gpt-5 }]" } });
  expect(foreign.task.error.message).toContain("another provider's");
  expect(again.task.result.filesChanged).toEqual(first.task.result.filesChanged);
});

test("a fork from before any unit has landed keeps a saved plan, unless it has another instruction", async () => {
  const { product } = stage;
  const saved = await swarm(swarmCast([writer("a")]), { mode: "plan", swarm: { plan: "steps: [{ title: Saved }]" } });
  const events = await allEvents(await product.request(`/agent/task/${saved.id}/events?until=now`));
  const seq = Math.floor(events.at(-1).id / 10);
  const planOfFork = async (body) => {
    const fork = await product.call(`POST /agent/task/${saved.id}/fork`, { seq, ...body });
    return (await product.settled(fork.id)).plan.steps;
  };
  expect(await planOfFork({})).toMatchObject([{ title: "Saved" }]);
  expect(saved.requests("planner")).toEqual([]);
  expect(await planOfFork({ task: stage.agents.cast(swarmCast([writer("b")])).task })).toMatchObject([{ id: "b" }]);
});

test("the person's message reaches every unit that is not done", async () => {
  const [working, sent] = [gate(), gate()];
  const slow = () => {
    working.open();
    return sent.opened.then(() => done());
  };
  const units = [writer("a", { turns: [slow, done()] }), writer("b", { dependsOn: ["a"] })];
  const play = await stage.play(swarmCast(units), { workflow: "swarm", checks: ["true"] });
  await working.opened;
  await stage.product.answer(play.id, "message", { text: "Use British spelling." });
  expect(await stage.product.call(`POST /agent/task/${play.id}/base`, {})).toMatchObject({
    error: { message: expect.stringContaining("units are unfinished") },
  });
  sent.open();
  expect((await stage.product.settled(play.id)).status).toBe("complete");
  const hearers = play.requests().filter((request) => heardIn(request).includes("Use British spelling."));
  expect(new Set(hearers.map((request) => unitIn(request) ?? agentIn(request)))).toEqual(
    new Set(["a", "b", "finalReview"]),
  );
});

test("SIGKILL in mid-swarm repeats no finished unit, and no reply", async () => {
  const { product } = stage;
  const [midway, revived] = [gate(), gate()];
  const cutOff = () => {
    midway.open();
    return revived.opened.then(() => done());
  };
  const last = writer("c", { dependsOn: ["a", "b"], turns: [writer("c").turns[0], cutOff] });
  const play = await stage.play(swarmCast([writer("a"), writer("b"), last]), { workflow: "swarm", checks: ["true"] });
  await midway.opened;
  await product.kill("SIGKILL");
  await product.revive();
  revived.open();
  const { result } = await product.settled(play.id);
  expect(result.filesChanged.map(({ path }) => path)).toEqual(["a.txt", "b.txt", "c.txt"]);
  const asked = play.requests("executor").map((request) => `${unitIn(request)}${turnOf(request)}`);
  expect(asked.sort()).toEqual(["a0", "a1", "b0", "b1", "c0", "c1", "c1"]);
});

test.each([
  ["budget_limit", 300_000, "tokensUsed"],
  ["max_cost", 1.5, "cost"],
])("%s holds with ten agents spending at once", async (field, limit, spent) => {
  const everyone = gate();
  let started = 0;
  async function spend(request) {
    if (++started === 10) everyone.open();
    await everyone.opened;
    const output = Math.min(request.maxOutputTokens, 3000);
    return { ...calls(call("progress", { next_step: `Step ${"x".repeat(turnOf(request))}.` })), usage: { output } };
  }
  const units = Array.from({ length: 10 }, (_, place) => writer(`u${place}`, { turns: [spend] }));
  const { task } = await swarm(swarmCast(units), { [field]: limit });
  expect(task.error).toMatchObject({ code: "budget_exceeded", recoverable: true });
  expect(task[spent]).toBeLessThanOrEqual(limit);
  expect(task[spent]).toBeGreaterThan(limit * 0.95);
});
