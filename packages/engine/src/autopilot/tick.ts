import { distrust, type Installation } from "../commands/installation.ts";
import { standingBlocks } from "../core/autopilot/blocks.ts";
import { describeEvent } from "../core/autopilot/describe.ts";
import { isQaDue, qaFindings } from "../core/autopilot/qa.ts";
import { isPaused } from "../core/autopilot/state.ts";
import type { Claim } from "../ports/projects.ts";
import { type ProjectEventBody, startOf, type Tick, WHOLE_PROJECT } from "../protocol/index.ts";
import { assignWork, hasWorkToAssign, openAudit, openQaReport } from "./assign.ts";
import { Beat } from "./beat.ts";
import { writeDueDigest } from "./digest.ts";
import { fireSchedules, importIssues } from "./intake.ts";
import { finishMerge, followBranch } from "./landing.ts";
import { tendJob } from "./tend.ts";

const TICKS_PER_IMPORT = 5;
const MOST_ACTIONS = 50;
const ACTION_CHARACTERS = 300;

async function pauseIfDistrusted(beat: Beat): Promise<void> {
  const { project, installation } = beat;
  const owner = await installation.store.accounts.current(project.owner);
  const problem = owner && distrust(owner, "builder", "run a project");
  if (!problem) return;
  beat.block({ key: "trust", kind: "project", message: `The project is paused. ${problem.message}` });
  if (!isPaused(project)) await beat.record({ type: "paused", by: "orchestrator", what: WHOLE_PROJECT });
}

async function tendJobs(beat: Beat, isWanted: (taskId: string) => boolean): Promise<void> {
  for (const { taskId, subject } of [...beat.project.jobs.values()].filter((job) => isWanted(job.taskId)))
    await beat.attempt(`job:${taskId}`, `go on with ${subject}`, () => tendJob(beat, taskId));
}

/** A step that is not due at every tick is still tried at each while it fails, so that its block stands until it works. */
async function takeInWork(beat: Beat, isQaTick: boolean): Promise<void> {
  const { blocks } = beat.project;
  await fireSchedules(beat);
  if (beat.number % TICKS_PER_IMPORT === 1 || blocks.has("issues"))
    await beat.attempt("issues", "read GitHub's issues", () => importIssues(beat));
  if (isQaTick || blocks.has("branch") || hasWorkToAssign(beat))
    await beat.attempt("branch", "follow its branch", () => followBranch(beat));
  await openAudit(beat);
  await assignWork(beat);
}

async function passQa(beat: Beat): Promise<void> {
  const findings = qaFindings(beat.project, beat.now);
  const news = findings.map(({ key }) => key).filter((key) => !beat.project.qa.findings.some((old) => old.key === key));
  await beat.record({ type: "qa_passed", by: "qa", tick: beat.number, findings, news });
  await openQaReport(beat);
}

async function reportBlocks(beat: Beat): Promise<void> {
  const found = new Map([...standingBlocks(beat).map((block) => [block.key, block] as const), ...beat.blocks]);
  const { blocks } = beat.project;
  const concerning = ({
    about,
    taskId,
  }: {
    about: string | null;
    taskId: string | null;
  }): Pick<ProjectEventBody, "by" | "about" | "taskId"> => ({
    by: "orchestrator",
    about: about ?? undefined,
    taskId: taskId ?? undefined,
  });
  const closed = [...blocks.values()].filter(({ key }) => !found.has(key));
  const opened = [...found.values()].filter(({ key }) => !blocks.has(key));
  await beat.record(
    ...closed.map(
      (block) => ({ type: "block_closed", ...concerning(block), key: block.key, message: block.message }) as const,
    ),
    ...opened.map((block) => ({ type: "block_opened", ...concerning(block), block }) as const),
  );
}

/** Calls no model itself. Each step may be cut off by a crash, and is then done or finished by the next tick. */
export async function runTick(
  installation: Installation,
  claim: Claim,
  { signal, isStopping }: { signal: AbortSignal; isStopping(): boolean },
): Promise<Pick<Tick, "ranQa" | "actions">> {
  const { log, runsOf } = installation.autopilot;
  const project = await log.load(claim.projectId);
  const beat = new Beat(installation, claim, project, await runsOf(project), signal);
  const ranQa = isQaDue(project, claim.number);

  await pauseIfDistrusted(beat);
  if (!isPaused(beat.project)) await beat.attempt("merge", "merge onto its branch", () => finishMerge(beat));
  await tendJobs(beat, () => true);
  if (!isPaused(beat.project)) await takeInWork(beat, ranQa);
  if (ranQa) await passQa(beat);
  await tendJobs(beat, (taskId) => !project.jobs.has(taskId));
  // What a stop of the server has cut short is no block.
  if (!isStopping()) await reportBlocks(beat);
  await writeDueDigest(beat);

  const actions = beat.events.map(describeEvent).filter(({ isRoutine }) => !isRoutine);
  return { ranQa, actions: actions.slice(0, MOST_ACTIONS).map(({ text }) => startOf(text, ACTION_CHARACTERS)) };
}
