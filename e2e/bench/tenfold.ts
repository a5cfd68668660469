import { startProofloop } from "./contenders.ts";
import { CHANGES, msAtTurn, openCourse, type Workload } from "./course.ts";
import { report } from "./report.ts";
import { type Laps, median } from "./stopwatch.ts";

const course = await openCourse();
const proofloop = await startProofloop(course.modelUrl);

const prints =
  (kilobytes: number): Workload =>
  (turn) =>
    `seq ${turn} 999999 | head -c ${kilobytes * 1000}`;

async function runs(command: Workload, files: number): Promise<Laps[]> {
  const [laps = []] = await course.run([proofloop], { rounds: 3, files, work: [command, 20] });
  return laps;
}

/** No cost may grow faster than the size does. */
function compare(name: string, measure: (runs: Laps[]) => number, usual: Laps[], large: Laps[]): void {
  report({ name, figure: measure(large), baseline: ["at a tenth", measure(usual)], goal: 10 * measure(usual) });
}

const turn = (laps: Laps[]): number => msAtTurn(laps, 20);
const start = (laps: Laps[]): number => median(laps.map(({ firstRequestMs }) => firstRequestMs));

try {
  console.log(`\nTen times the usual size, sandbox: ${proofloop.sandbox}`);
  const [usual, large] = [await runs(CHANGES, 1000), await runs(CHANGES, 10_000)];
  compare("10,000 files: submit to first request (ms)", start, usual, large);
  compare("10,000 files: a turn (ms)", turn, usual, large);
  compare("100 KB of output: a turn (ms)", turn, await runs(prints(10), 1000), await runs(prints(100), 1000));
} finally {
  await Promise.all([proofloop.stop(), course.close()]);
}
