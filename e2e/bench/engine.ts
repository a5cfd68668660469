import { setTimeout } from "node:timers/promises";
import { residentMegabytes } from "../support/processes.ts";
import { startBareLoop, startProofloop } from "./contenders.ts";
import { msAtTurn, openCourse, WORKLOADS, type Workload } from "./course.ts";
import { type Row, report } from "./report.ts";
import { median } from "./stopwatch.ts";

const ROUNDS = 2;
const SUBMITS = 7;
const IDLE_MS = 10_000;

const course = await openCourse();
const proofloop = await startProofloop(course.modelUrl);
const contenders = [proofloop, await startBareLoop(course.modelUrl)];

function beside([figure = 0, bare = 0]: number[]): Pick<Row, "figure" | "baseline"> {
  return { figure, baseline: ["bare loop", bare] };
}

async function measureMemory(name: string): Promise<void> {
  await setTimeout(IDLE_MS);
  report({ name, ...beside(contenders.map(({ pid }) => residentMegabytes(pid))), goal: 500 });
}

async function measureSubmits(): Promise<void> {
  const results = await course.run(contenders, { rounds: SUBMITS });
  const times = results.map((runs) => runs.map(({ firstRequestMs }) => firstRequestMs));
  report({ name: "submit to first request, first task (ms)", ...beside(times.map(([first = 0]) => first)), goal: 500 });
  report({ name: "submit to first request, median (ms)", ...beside(times.map(median)), goal: 500 });
}

async function measureTurns(name: string, command: Workload): Promise<void> {
  const results = await course.run(contenders, { rounds: ROUNDS, work: [command, 400] });
  const at = (turn: number): Pick<Row, "figure" | "baseline"> => beside(results.map((runs) => msAtTurn(runs, turn)));
  const [early, late] = [at(40), at(400)];
  const earlyOverhead = early.figure - early.baseline[1];
  report({ name: `turn 40, command ${name} (ms)`, ...early, goal: early.baseline[1] + 15 });
  report({ name: `turn 400, command ${name} (ms)`, ...late, goal: late.baseline[1] + 2 * earlyOverhead });
}

try {
  console.log(`\nOne server with the embedded database, sandbox: ${proofloop.sandbox}`);
  await measureMemory("idle memory after start (MB)");
  await measureSubmits();
  for (const [name, command] of Object.entries(WORKLOADS)) await measureTurns(name, command);
  await measureMemory("idle memory after all this (MB)");
} finally {
  await Promise.all([...contenders.map((contender) => contender.stop()), course.close()]);
}
