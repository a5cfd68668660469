import type { Project } from "../../ports/workspace.ts";
import {
  awaitsTrial,
  type Checkpoint,
  type HunkReport,
  type HunkTrial,
  isOutage,
  isProblem,
  messageOf,
  shortened,
} from "../../protocol/index.ts";
import { type Candidate, listCandidates, MAX_HUNKS, NO_LINES, spreadOverFiles } from "./candidates.ts";
import { Examiner } from "./examiner.ts";
import { type Reading, tellingPart } from "./reading.ts";
import { type Results, Rig } from "./rig.ts";
import { isSourcePath } from "./source.ts";

const MAX_TESTS = 5;
const TEXT_CHARACTERS = { test: 200, message: 400 };

interface HunkContext {
  project(): Promise<Project>;
  seconds: number;
  /** What an earlier go at the same change found. Those hunks are not tried again. */
  earlier: HunkTrial[];
  /** Gets the whole list first, then each trial as it ends, and at last `done`. */
  record(news: HunkReport): Promise<void>;
  /** Hears of an error that nobody expected. The trials say that there was one. */
  onFault(error: unknown): void;
  signal: AbortSignal;
}

type Subject = Candidate["subject"];

function keyOf({ path, index }: Subject): string {
  return `${index} ${path}`;
}

function notTried(message: string, output = ""): Reading {
  return { outcome: "not_tried", message, tests: [], output };
}

function trialOf(subject: Subject, { outcome, message, tests, output }: Reading): HunkTrial {
  const names = [...new Set(tests)].slice(0, MAX_TESTS).map((name) => shortened(name, TEXT_CHARACTERS.test));
  return { ...subject, outcome, message: shortened(message, TEXT_CHARACTERS.message), tests: names, output };
}

function listed({ subject }: Candidate): HunkTrial {
  const message = subject.cosmetic
    ? "Only comments or white space change here, so no test is needed."
    : "Not tried yet.";
  return trialOf(subject, notTried(message));
}

/** Where the files could not even be read, each stands for its own hunks, so that the reason has a place. */
function wholeFiles(checkpoint: Checkpoint): Subject[] {
  const paths = [...checkpoint.keys()].filter(isSourcePath).slice(0, MAX_HUNKS);
  return paths.map((path) => ({ path, index: 0, hunk: NO_LINES }));
}

function obstacleIn({ failedSetup, checks }: Results): Reading | null {
  const failed = failedSetup ?? checks.find(({ result }) => !result.passed)?.result;
  if (!failed) return null;
  return notTried(`Not tried: \`${failed.command}\` now fails with the whole change in place.`, tellingPart(failed));
}

/** Gives the reason, if no trial can be made. */
async function examineAll(
  rigs: Record<"reused" | "spare", Rig>,
  candidates: Candidate[],
  onTrial: (trial: HunkTrial) => Promise<void>,
): Promise<Reading | null> {
  try {
    let control = await rigs.reused.run(null);
    // The proof, too, lets a check fail once.
    if (obstacleIn(control)) control = await rigs.reused.run(null);
    const obstacle = obstacleIn(control);
    if (obstacle) return obstacle;
    const examiner = new Examiner(rigs, control);
    for (const candidate of spreadOverFiles(candidates)) {
      await onTrial(trialOf(candidate.subject, await examiner.examine(candidate)));
    }
    return null;
  } finally {
    await Promise.all([rigs.reused.close(), rigs.spare.close()]);
  }
}

/** Takes out each hunk of source code in turn, and runs the checks. Throws only on an abort or an outage. */
export async function tryEachHunk(context: HunkContext, checkpoint: Checkpoint): Promise<void> {
  const budget = AbortSignal.timeout(context.seconds * 1000);
  const signal = AbortSignal.any([context.signal, budget]);
  const known = new Map(context.earlier.map((trial) => [keyOf(trial), trial]));
  const isOpen = (subject: Subject): boolean => (known.get(keyOf(subject))?.outcome ?? "not_tried") === "not_tried";
  async function record(trials: HunkTrial[]): Promise<void> {
    await context.record({ trials, done: false });
    for (const trial of trials) known.set(keyOf(trial), trial);
  }

  let open: Subject[] | null = null;
  let reason: Reading | null = null;
  try {
    const project = await context.project();
    const candidates = (await listCandidates(project, checkpoint)).filter(({ subject }) => isOpen(subject));
    const due = candidates.filter(({ subject }) => !subject.cosmetic);
    open = due.map(({ subject }) => subject);
    await record(candidates.map(listed));
    const change = new Map([...checkpoint].map(([path, { after }]) => [path, after]));
    const rigs = { reused: new Rig(project, change, signal), spare: new Rig(project, change, signal) };
    if (due.length > 0) reason = await examineAll(rigs, due, (trial) => record([trial]));
  } catch (error) {
    if (context.signal.aborted || isOutage(error)) throw error;
    if (!budget.aborted && !isProblem(error)) context.onFault(error);
    const cause = budget.aborted ? `the budget of ${context.seconds} s ended first.` : messageOf(error);
    reason = notTried(`Not tried: ${cause}`);
  }
  open ??= known.size > 0 ? context.earlier.filter(awaitsTrial) : wholeFiles(checkpoint);
  const trials = open.filter(isOpen).flatMap((subject) => (reason ? trialOf(subject, reason) : []));
  await context.record({ trials, done: true });
}
