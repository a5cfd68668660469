import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { commitFiles, git } from "@proofloop/engine/testing/folders.ts";
import { startModelStandIn } from "@proofloop/engine/testing/models/index.ts";
import { bash, calls, KEY, submitWork, turnOf } from "../support/agents.ts";
import { residentMegabytes } from "../support/processes.ts";
import { type Contender, startBareLoop, startProofloop } from "./contenders.ts";
import { type Row, report } from "./report.ts";
import { type Laps, median, time } from "./stopwatch.ts";

const FILES = 1000;
const ROUNDS = 2;
const SUBMITS = 7;
/** A figure for one turn is the median of this many turns on each side of it. */
const WINDOW = 20;
const IDLE_MS = 10_000;
const WORKLOADS = {
  "reads a file": (turn: number) => `cat ${pathOf(turn)}`,
  "changes a file": (turn: number) => `echo '// turn ${turn}' | tee -a ${pathOf(turn % 20)}`,
};

const folder = mkdtempSync(join(tmpdir(), "proofloop-bench-"));
let commands: string[] = [];

function pathOf(file: number): string {
  return `src/part${file % 25}/file${file}.js`;
}

/** No two share any content, so nothing that is cached for one helps the next. */
function newRepository(): string {
  const repo = mkdtempSync(join(folder, "repo-"));
  const text = (file: number): string => `// ${repo}\n${`export const value = ${file};\n`.repeat(40)}`;
  git(repo, "init", "--quiet");
  commitFiles(repo, Object.fromEntries(Array.from({ length: FILES }, (_, file) => [pathOf(file), text(file)])));
  return repo;
}

/** The contenders take turns, so that a slow spell of the machine meets both. */
async function race(contenders: Contender[], rounds: number): Promise<Laps[][]> {
  const results = contenders.map((): Laps[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [place, contender] of contenders.entries()) {
      const repo = newRepository();
      results[place]?.push(await time(() => contender.work(repo)));
    }
  }
  return results;
}

function beside([figure = 0, bare = 0]: number[]): Pick<Row, "figure" | "baseline"> {
  return { figure, baseline: ["bare loop", bare] };
}

async function measureMemory(name: string, contenders: Contender[]): Promise<void> {
  await setTimeout(IDLE_MS);
  report({ name, ...beside(contenders.map(({ pid }) => residentMegabytes(pid))), goal: 500 });
}

async function measureSubmits(contenders: Contender[]): Promise<void> {
  const times = (await race(contenders, SUBMITS)).map((runs) => runs.map(({ firstRequestMs }) => firstRequestMs));
  report({ name: "submit to first request, first task (ms)", ...beside(times.map(([first = 0]) => first)), goal: 500 });
  report({ name: "submit to first request, median (ms)", ...beside(times.map(median)), goal: 500 });
}

async function measureTurns(name: string, contenders: Contender[]): Promise<void> {
  const results = await race(contenders, ROUNDS);
  const at = (turn: number): Pick<Row, "figure" | "baseline"> =>
    beside(results.map((runs) => median(runs.flatMap(({ turnsMs }) => turnsMs.slice(turn - WINDOW, turn + WINDOW)))));
  const [early, late] = [at(40), at(400)];
  const earlyOverhead = early.figure - early.baseline[1];
  report({ name: `turn 40, command ${name} (ms)`, ...early, goal: early.baseline[1] + 15 });
  report({ name: `turn 400, command ${name} (ms)`, ...late, goal: late.baseline[1] + 2 * earlyOverhead });
}

const standIn = await startModelStandIn({
  key: KEY,
  keepsRequests: false,
  script(request) {
    const command = commands[turnOf(request)];
    return command === undefined ? submitWork() : calls(bash(command));
  },
});
const proofloop = await startProofloop(standIn.url);
const contenders = [proofloop, await startBareLoop(standIn.url)];
try {
  console.log(`\nOne server with the embedded database, sandbox: ${proofloop.sandbox}`);
  await measureMemory("idle memory after start (MB)", contenders);
  await measureSubmits(contenders);
  for (const [name, command] of Object.entries(WORKLOADS)) {
    commands = Array.from({ length: 400 + WINDOW }, (_, turn) => command(turn));
    await measureTurns(name, contenders);
  }
  await measureMemory("idle memory after all this (MB)", contenders);
} finally {
  await Promise.all([...contenders.map((contender) => contender.stop()), standIn.close()]);
  rmSync(folder, { recursive: true });
}
