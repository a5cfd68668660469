import { randomInt } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { isAtRest, LogQuery, OWNER, ProjectForm } from "@proofloop/engine/protocol";
import { git, temporaryFolder, temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { startModelStandIn } from "@proofloop/engine/testing/models/index.ts";
import { needs } from "@proofloop/engine/testing/needs.ts";
import { hasTeamParts, startPostgres, startRedis, TEAM_PARTS } from "@proofloop/engine/testing/services.ts";
import { startTelegram } from "@proofloop/engine/testing/telegram/index.ts";
import { readConfig, startService } from "@proofloop/worker";
import { expect, onTestFinished, test, vi } from "vitest";
import { aheadFor, setClockAhead } from "./day/clock.ts";
import { startClockedWorker } from "./day/workers.ts";
import { agreeably, bash, calls, heardIn, KEY, submitWork, turnOf } from "./support/agents.ts";
import { SECRET } from "./support/team.ts";

const [MINUTE, TICKS, DAILY_TOKENS] = [60_000, 1440, 80_000];
const PATIENCE = { timeout: 60_000, interval: 40 };
/** All by the number of the tick. The first is at noon, so the daily budget is renewed at 721. */
const MODEL_OUTAGES = [
  [295, 340],
  [895, 940],
];
const TELEGRAM_OUTAGES = [[170, 230]];
const ITEMS = { 60: "Crash", 180: "Gated", 370: "Hang", 780: "Gated", 850: "Hopeless", 1100: "Crash" };
const KILLS_IN_A_TICK = [100, 500, 1300];
/** Until then one worker is alone, so each kill takes all that is under way, and ticks are missed. */
const SECOND_WORKER = 150;
const TICKS_TO_RESTART = 3;

const spanAt = (spans, tick) => spans.find(([from, to]) => from <= tick && tick < to);

/** The agents, who do what their item's title says, and the outages of their model. */
function dayScript(day) {
  return (request) => {
    const outage = spanAt(MODEL_OUTAGES, day.tick);
    const title = /<task>\n(\w+)/.exec(heardIn(request))?.[1];
    const isExecutor = request.submitTool === "submit_work";
    const hangs = isExecutor && title === "Hang" && !heardIn(request).includes("sends this work back");
    Object.assign(day, { hangs, refusedUntil: outage?.[1] ?? 0 });
    if (outage) return { httpError: { status: 529, retryAfter: 1 } };
    if (hangs) return { hold: new Promise(() => {}) };
    day.progress.push(Date.now());
    if (!isExecutor) return agreeably(request);
    if (turnOf(request) > 0 || title === "Hopeless") return submitWork();
    const work = calls(bash(`echo ${day.tick} >> ${title === "Gated" ? "schema.sql" : title}`));
    return title === "Crash" && day.kill ? day.kill().then(() => work) : work;
  };
}

async function everyPage(read, field) {
  const all = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = await read(LogQuery.parse({ limit: 200, cursor: cursor || undefined }));
    all.push(...page[field]);
    cursor = page.nextCursor;
  }
  return all.reverse();
}

test("24 hours on a virtual clock, with killed workers and outages of the model and of Telegram", async (context) => {
  needs(context, TEAM_PARTS, hasTeamParts);
  const day = { tick: 0, refusedUntil: 0, hangs: false, progress: [], kill: null };
  const [models, telegram, postgres, redis] = await Promise.all([
    startModelStandIn({ key: KEY, script: dayScript(day), keepsRequests: false }),
    startTelegram(),
    startPostgres(),
    startRedis(),
  ]);
  onTestFinished(() => Promise.all([models.close(), telegram.close(), postgres.stop(), redis.stop()]));
  const home = temporaryFolder();
  const env = {
    ...{ PATH: process.env.PATH, HOME: home, PROOFLOOP_HOME: home, PROOFLOOP_SANDBOX: "none" },
    ...{ PROOFLOOP_DATABASE_URL: postgres.url, PROOFLOOP_REDIS_URL: redis.url, PROOFLOOP_SECRET: SECRET },
    ...{ PROOFLOOP_ANTHROPIC_URL: models.url, PROOFLOOP_ANTHROPIC_KEY: KEY, PROOFLOOP_LEASE_SECONDS: "5" },
    ...telegram.variables,
  };
  const noon = new Date(Date.now() + 24 * 60 * MINUTE).setUTCHours(12, 0, 0, 0);
  let ahead = aheadFor(noon);
  setClockAhead(ahead);
  vi.spyOn(process.stderr, "write").mockReturnValue(true);
  const { engine, stop } = await startService(readConfig({ ...env, PROOFLOOP_CONCURRENCY: "0" }));
  onTestFinished(stop);

  const lives = [];
  const startWorker = () => startClockedWorker(env, ahead).then((worker) => lives[lives.push(worker) - 1]);
  let [mortal, lasting, restartAt] = [await startWorker(), null, 0];
  const kill = async () => {
    const dying = mortal;
    [mortal, day.kill, restartAt] = [null, null, day.tick + TICKS_TO_RESTART];
    await dying.kill();
  };
  const { code } = await vi.waitFor(() => engine.telegram.issueCode(OWNER), PATIENCE);
  telegram.say(1, `/start ${code}`);
  await vi.waitFor(() => engine.telegram.configure(OWNER, { verbosity: "quiet" }), PATIENCE);

  const repo = temporaryRepository({ "README.md": "A day's work.\n" });
  const settings = { revisions: 1, checks: ["true"], budget: { daily: { tokens: DAILY_TOKENS } } };
  const form = ProjectForm.parse({ repo, ...settings, gates: { timeoutMinutes: 20, onTimeout: "approve" } });
  const { id, branch } = await engine.projects.open(OWNER, form);
  const at = { user: OWNER, id };
  await engine.projects.backlog.addSchedule(at, { title: "Routine", cron: "0 1-23/2 * * *", timezone: "Asia/Dhaka" });
  const [{ at: firstAt, lateMs }] = await vi.waitUntil(
    () => engine.projects.ticks(at, { limit: 1 }).then(({ ticks }) => ticks[0]?.durationMs >= 0 && ticks),
    PATIENCE,
  );
  const timeOf = (tick) => firstAt - lateMs + (tick - 1) * MINUTE;
  const blocks = new Map();
  const noticeOf = ({ kind, message, since }) =>
    telegram.chats.sent.find(
      (sent) => sent.at > since - 2 * MINUTE && sent.text.includes(kind === "decision" ? "waits for your" : message),
    );

  // The clock runs at its usual speed while anything is at work, and skips only what is left of each minute.
  async function isQuiet() {
    if (!mortal && !lasting) return true;
    const view = await engine.projects.view(at);
    for (const block of view.blocks) blocks.set(`${block.key} ${block.since}`, block);
    const tasks = await Promise.all(
      view.agents.flatMap(({ work }) => work).map(({ taskId }) => engine.task(OWNER, taskId)),
    );
    const { lastHeartbeat } = view.agents.find(({ name }) => name === "build");
    const isStalled = day.tick < day.refusedUntil || (day.hangs && timeOf(day.tick) - lastHeartbeat < 30 * MINUTE);
    const isStill = isStalled || tasks.every(({ status }) => isAtRest(status));
    return isStill && (telegram.trouble !== null || [...blocks.values()].every(noticeOf));
  }

  const heaps = [];
  for (day.tick = 2; day.tick <= TICKS; day.tick++) {
    const { tick } = day;
    if (!mortal && tick >= restartAt) mortal = await startWorker();
    if (tick === SECOND_WORKER) lasting = await startWorker();
    telegram.trouble = spanAt(TELEGRAM_OUTAGES, tick) ? "down" : null;
    const title = ITEMS[tick];
    if (title)
      await engine.projects.backlog.addItem(
        at,
        { title, checks: title === "Hopeless" ? ["false"] : [] },
        { source: "api" },
      );
    if (title === "Crash") day.kill = kill;
    ahead = aheadFor(timeOf(tick) + 1);
    setClockAhead(ahead);
    if (KILLS_IN_A_TICK.includes(tick))
      await Promise.all([mortal.beat(ahead), setTimeout(randomInt(2, 20)).then(kill)]);
    await Promise.all([mortal?.beat(ahead), lasting?.beat(ahead)]);
    while (!(await isQuiet()) && Date.now() < timeOf(tick + 1) - MINUTE / 10) await setTimeout(PATIENCE.interval);
    if (tick % 360 === 0) heaps.push(await lasting.weigh());
  }

  const view = await engine.projects.view(at);
  const ticks = await everyPage((query) => engine.projects.ticks(at, query), "ticks");
  const log = await everyPage((query) => engine.projects.log(at, query), "entries");
  const spending = await everyPage((query) => engine.projects.log(at, { ...query, topic: "spending" }), "entries");
  const moves = [...day.progress, ...log.filter(({ type }) => type === "item_added").map((entry) => entry.at)];
  const delays = [...blocks.values()].map((block) => {
    const onset = Math.max(...moves.filter((time) => time <= block.since));
    const outage = TELEGRAM_OUTAGES.map((span) => span.map(timeOf)).find(([from, to]) => from <= onset && onset < to);
    return Math.max(block.since - onset, noticeOf(block)?.at - (outage?.[1] ?? onset)) / MINUTE;
  });
  const spent = [0, 1].map((half) =>
    spending
      .filter((entry) => Math.floor((entry.at - noon) / (720 * MINUTE)) === half)
      .reduce((sum, { text }) => sum + Number(/\d+/.exec(text)[0]), 0),
  );
  const run = ticks.filter(({ durationMs }) => durationMs !== null).length;
  await context.annotate(JSON.stringify({ run, kills: lives.length - 2, items: view.counts, delays, spent, heaps }));

  expect(ticks.map(({ at: time }) => Math.round((time - timeOf(1)) / MINUTE - 0.49) + 1)).toEqual(
    ticks.map(({ number }) => number),
  );
  expect(ticks.at(-1).number).toBe(TICKS);
  expect(run / TICKS).toBeGreaterThan(0.99);
  expect(view.qa.passes).toBe(144);
  expect(new Set([...blocks.values()].map(({ kind }) => kind))).toEqual(
    new Set(["decision", "outage", "failure", "budget"]),
  );
  expect(Math.max(...delays)).toBeLessThanOrEqual(5);
  expect(Math.max(...spent)).toBeLessThanOrEqual(DAILY_TOKENS);
  const { tasks } = await engine.tasks(OWNER, { limit: 200 });
  expect(spent[0] + spent[1]).toBe(tasks.reduce((sum, { tokensUsed }) => sum + tokensUsed, 0));
  expect(heaps.at(-1) - heaps[0]).toBeLessThan(10);
  expect(view.items.filter(({ title }) => title !== "Routine").map(({ status }) => status)).toEqual(
    Object.values(ITEMS).map((title) => (title === "Hopeless" ? "failed" : "completed")),
  );
  expect(git(repo, "rev-list", "--count", "--first-parent", "--merges", branch)).toBe(String(view.counts.completed));
  expect(telegram.chats.sent.filter(({ text }) => text.includes("while you were away"))).toHaveLength(1);
  expect([...models.rejections, ...telegram.rejections]).toEqual([]);
  expect(lives.map((worker) => worker.output()).join("")).not.toContain('"fault"');
}, 600_000);
