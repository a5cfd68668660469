import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { commitFiles, git } from "@proofloop/engine/testing/folders.ts";
import { startModelStandIn } from "@proofloop/engine/testing/models/index.ts";
import { bash, calls, KEY, submitWork, turnOf } from "../support/agents.ts";
import type { Contender } from "./contenders.ts";
import { type Laps, median, time } from "./stopwatch.ts";

/** A figure for one turn is the median of this many turns on each side of it. */
const WINDOW = 20;

export type Workload = (turn: number) => string;

const READS: Workload = (turn) => `cat ${pathOf(turn)}`;
export const CHANGES: Workload = (turn) => `echo '// turn ${turn}' | tee -a ${pathOf(turn % 20)}`;
export const WORKLOADS = { "reads a file": READS, "changes a file": CHANGES };

interface Heat {
  rounds: number;
  files?: number;
  /** Each turn's command, and the last turn that will be asked about. With none, the model submits at once. */
  work?: [command: Workload, upTo: number];
}

/** The same scripted work for every contender. */
export interface Course {
  modelUrl: string;
  /** Gives each contender's runs. */
  run(contenders: Contender[], heat: Heat): Promise<Laps[][]>;
  close(): Promise<void>;
}

function pathOf(file: number): string {
  return `src/part${file % 25}/file${file}.js`;
}

/** No two share any content, so nothing that is cached for one helps the next. */
function newRepository(folder: string, files: number): string {
  const repo = mkdtempSync(join(folder, "repo-"));
  const text = (file: number): string => `// ${repo}\n${`export const value = ${file};\n`.repeat(40)}`;
  git(repo, "init", "--quiet");
  commitFiles(repo, Object.fromEntries(Array.from({ length: files }, (_, file) => [pathOf(file), text(file)])));
  return repo;
}

export function msAtTurn(runs: Laps[], turn: number): number {
  return median(runs.flatMap(({ turnsMs }) => turnsMs.slice(turn - WINDOW, turn + WINDOW)));
}

export async function openCourse(): Promise<Course> {
  const folder = mkdtempSync(join(tmpdir(), "proofloop-bench-"));
  let commands: string[] = [];
  let failure: string | undefined;
  const standIn = await startModelStandIn({
    key: KEY,
    keepsRequests: false,
    script(request) {
      const last = request.messages.at(-1);
      if (last?.role === "tool" && last.isError) failure = last.text;
      const command = commands[turnOf(request)];
      if (command === undefined) return request.toolNames.includes("submit_work") ? submitWork() : { text: "Done." };
      return calls(bash(command, request.system.includes("opencode") ? { description: "Runs it" } : {}));
    },
  });

  /** An agent whose commands fail, or that stops early or adds requests of its own, has not done the same work. */
  async function timed(contender: Contender, repo: string): Promise<Laps> {
    const laps = await time(() => contender.work(repo));
    if (failure !== undefined) throw new Error(`A command failed: ${failure}`);
    if (laps.turnsMs.length === commands.length) return laps;
    throw new Error(`${commands.length} turns took ${laps.turnsMs.length}. ${JSON.stringify(standIn.rejections)}`);
  }

  return {
    modelUrl: standIn.url,
    async run(contenders, { rounds, files = 1000, work }) {
      commands = work ? Array.from({ length: work[1] + WINDOW }, (_, turn) => work[0](turn)) : [];
      const results = contenders.map((): Laps[] => []);
      // The contenders take turns, so that a slow spell of the machine meets all.
      for (let round = 0; round < rounds; round++) {
        for (const [place, contender] of contenders.entries()) {
          results[place]?.push(await timed(contender, newRepository(folder, files)));
        }
      }
      return results;
    },
    async close() {
      await standIn.close();
      rmSync(folder, { recursive: true });
    },
  };
}
