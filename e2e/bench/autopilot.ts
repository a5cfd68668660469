import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { type Tick, TickPage } from "@proofloop/engine/protocol";
import { commitFiles, git } from "@proofloop/engine/testing/folders.ts";
import { startTelegram } from "@proofloop/engine/testing/telegram/index.ts";
import { fileItem, openProject, type Piloted } from "../support/autopilot.ts";
import { residentMegabytes } from "../support/processes.ts";
import { CHECKS, SUM } from "../support/sum.ts";
import { startTeam } from "../support/team.ts";
import { pairPhone } from "../support/telegram.ts";
import { report } from "./report.ts";
import { median, percentile } from "./stopwatch.ts";

const [MINUTES, TICK_MS, ITEMS_PER_MINUTE, MINUTES_PER_KILL, WARM_MINUTES] = [20, 1000, 3, 4, 5];

async function ticksOf(project: Piloted, cursor = ""): Promise<Tick[]> {
  const { ticks, nextCursor } = TickPage.parse(
    await project.call(`GET /ticks?limit=200${cursor && `&cursor=${cursor}`}`),
  );
  return nextCursor ? [...(await ticksOf(project, nextCursor)), ...ticks.reverse()] : ticks.reverse();
}

const { DOCKER_HOST, PROOFLOOP_SANDBOX = "auto", PROOFLOOP_SANDBOX_IMAGE } = process.env;
const telegram = await startTelegram();
const team = await startTeam(({ variables }) => ({
  ...{ ...variables, ...telegram.variables, DOCKER_HOST, PROOFLOOP_SANDBOX, PROOFLOOP_SANDBOX_IMAGE },
  PROOFLOOP_TICK_MS: String(TICK_MS),
}));
const repo = mkdtempSync(join(tmpdir(), "proofloop-bench-"));

try {
  console.log(
    `\nThe autopilot: ${MINUTES} minutes with a tick each second, and two workers of which one is killed every ${MINUTES_PER_KILL}`,
  );
  git(repo, "init", "--quiet");
  commitFiles(repo, SUM);
  let mortal = await team.addWorker();
  const lasting = await team.addWorker();
  await pairPhone(team.product, telegram, 1);
  const project = await openProject(team.product, { repo, checks: CHECKS, builders: 2 });
  const [start, items, megabytes] = [performance.now(), MINUTES * ITEMS_PER_MINUTE, [] as number[]];
  for (let item = 1; item <= items; item++) {
    const id = await project.add(fileItem(team.agents, `file-${item}`));
    if (item % (MINUTES_PER_KILL * ITEMS_PER_MINUTE) === 2) {
      await project.until((view) => view.items.some((each) => each.id === id && each.status !== "pending"));
      await mortal.kill("SIGKILL");
      mortal = await team.addWorker();
    }
    await setTimeout(start + (item * 60_000) / ITEMS_PER_MINUTE - performance.now());
    megabytes.push(residentMegabytes(lasting.pid));
  }
  const { counts, qa, rates } = await project.until((view) => view.counts.completed === items && view);
  const ticks = await ticksOf(project);
  const merges = git(repo, "log", "--first-parent", "--merges", "--format=%s", project.branch).split("\n");
  const told = telegram.chats.sent.flatMap(({ text }) => text.match(/item-\d+(?= is completed)/g) ?? []);
  if (
    merges.length !== items ||
    new Set(told).size !== items ||
    telegram.rejections.length > 0 ||
    team.output().includes('"fault"')
  )
    throw new Error(
      `Each item should be merged once and told: ${JSON.stringify({ merges, told, refused: telegram.rejections })}\n${team.output()}`,
    );
  const [due, durations] = [Number(ticks.at(-1)?.number), ticks.flatMap(({ durationMs }) => durationMs ?? [])];
  console.log(`${counts.completed} items, ${qa.passes} QA passes, ${rates.ticksOnTime.count} ticks on time`);
  report({
    name: "Ticks that did not run",
    figure: due - durations.length,
    baseline: ["were due", due],
    goal: due / 100,
  });
  report({
    name: "A tick, p99 (ms)",
    figure: percentile(durations, 0.99),
    baseline: ["the median", median(durations)],
    goal: TICK_MS,
  });
  const around = (minute: number): number =>
    median(megabytes.slice((minute - 2) * ITEMS_PER_MINUTE, minute * ITEMS_PER_MINUTE));
  report({
    name: "A worker's memory at the end (MB)",
    figure: around(MINUTES),
    baseline: [`after ${WARM_MINUTES} minutes`, around(WARM_MINUTES)],
    goal: 1.25 * around(WARM_MINUTES),
  });
} finally {
  await team.stop();
  await telegram.close();
  rmSync(repo, { recursive: true });
}
