import { tryEachHunk } from "@proofloop/engine";
import {
  awaitsTrial,
  type Checkpoint,
  counted,
  type HunkReport,
  type HunkTrial,
  hunkPlace,
  hunkScore,
} from "@proofloop/engine/protocol";
import { printable } from "../terminal.ts";

type Trying = Pick<Parameters<typeof tryEachHunk>[0], "project" | "seconds" | "signal">;

/** What needs a person comes last, nearest to the verdict. */
const WORDS: Record<HunkTrial["outcome"], string> = {
  defended: "defended",
  breaks_build: "breaks build",
  not_tried: "not tried",
  flaky: "flaky",
  unnoticed: "unnoticed",
};

function heading(trial: HunkTrial): string {
  return `${WORDS[trial.outcome].padEnd(14)}${hunkPlace(trial)}`;
}

/** Shows each trial on standard error as it ends. When it is stopped, it gives what it has found so far. */
export async function reportOnHunks(trying: Trying, checkpoint: Checkpoint): Promise<HunkReport> {
  const trials = new Map<string, HunkTrial>();
  const say = (line: string): void => void process.stderr.write(`${printable(line)}\n`);
  let done = false;
  async function record(news: HunkReport): Promise<void> {
    const due = news.trials.filter(awaitsTrial).length;
    if (due > 0 && !news.done)
      say(`Taking out ${counted(due, "hunk")}, one at a time, for at most ${trying.seconds} s`);
    for (const trial of news.trials) {
      trials.set(`${trial.index} ${trial.path}`, trial);
      if (trial.outcome !== "not_tried") say(`   ${heading(trial)}`);
    }
    done = news.done;
  }
  await tryEachHunk({ ...trying, earlier: [], record, onFault: console.error }, checkpoint).catch((error: unknown) => {
    if (!trying.signal.aborted) throw error;
  });
  return { trials: [...trials.values()], done };
}

export function describeHunks(report: HunkReport): string {
  const order = Object.keys(WORDS);
  const trials = report.trials
    .filter(({ cosmetic }) => !cosmetic)
    .sort((one, other) => order.indexOf(one.outcome) - order.indexOf(other.outcome));
  const unlisted = report.trials.at(-1)?.unlisted;
  return [
    hunkScore(report),
    ...trials.flatMap((trial) => [
      `  ${heading(trial)}  ${trial.message}`,
      ...trial.tests.map((test) => `${"".padEnd(18)}${test}`),
    ]),
    ...(unlisted ? [`  ${counted(unlisted, "more hunk")} went unlisted and untried.`] : []),
    ...(trials.some(awaitsTrial) ? ["  --hunk-seconds sets the budget."] : []),
  ].join("\n");
}
