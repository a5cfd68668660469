import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { commitFiles, git } from "@proofloop/engine/testing/folders.ts";
import { startModelStandIn } from "@proofloop/engine/testing/models/index.ts";
import { bash, calls, KEY, submitWork, turnOf } from "../support/agents.ts";
import { residentMegabytes } from "../support/processes.ts";
import { type Contender, startBareLoop, startProofloop } from "./contenders.ts";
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

const table: Record<string, Record<string, number | string>> = {};

/** `goal` gives its words, and whether the figures meet it. */
function addRow(
  name: string,
  [ours = 0, bare = 0]: number[],
  goal: (ours: number, over: number) => [string, boolean],
): number {
  const round = (value: number): number => Number(value.toFixed(1));
  const [words, isMet] = goal(ours, ours - bare);
  table[name] = {
    Proofloop: round(ours),
    "bare loop": round(bare),
    over: round(ours - bare),
    goal: words,
    met: isMet ? "yes" : "NO",
  };
  return ours - bare;
}

async function measureMemory(name: string, contenders: Contender[]): Promise<void> {
  await setTimeout(IDLE_MS);
  addRow(
    name,
    contenders.map(({ pid }) => residentMegabytes(pid)),
    (ours) => ["≤ 500", ours <= 500],
  );
}

async function measureSubmits(contenders: Contender[]): Promise<void> {
  const times = (await race(contenders, SUBMITS)).map((runs) => runs.map(({ firstRequestMs }) => firstRequestMs));
  const goal = (ours: number): [string, boolean] => ["≤ 500", ours <= 500];
  addRow(
    "submit to first request, first task (ms)",
    times.map(([first = 0]) => first),
    goal,
  );
  addRow("submit to first request, median (ms)", times.map(median), goal);
}

async function measureTurns(name: string, contenders: Contender[]): Promise<void> {
  const results = await race(contenders, ROUNDS);
  const at = (turn: number): number[] =>
    results.map((runs) => median(runs.flatMap(({ turnsMs }) => turnsMs.slice(turn - WINDOW, turn + WINDOW))));
  const early = addRow(`turn 40, command ${name} (ms)`, at(40), (_, over) => ["over ≤ 15", over <= 15]);
  addRow(`turn 400, command ${name} (ms)`, at(400), (_, over) => ["over ≤ 2 × turn 40's", over <= 2 * early]);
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
  console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, sandbox: ${proofloop.sandbox}`);
  await measureMemory("idle memory after start (MB)", contenders);
  await measureSubmits(contenders);
  for (const [name, command] of Object.entries(WORKLOADS)) {
    commands = Array.from({ length: 400 + WINDOW }, (_, turn) => command(turn));
    await measureTurns(name, contenders);
  }
  await measureMemory("idle memory after all this (MB)", contenders);
  console.table(table);
} finally {
  await Promise.all([...contenders.map((contender) => contender.stop()), standIn.close()]);
  rmSync(folder, { recursive: true });
}
