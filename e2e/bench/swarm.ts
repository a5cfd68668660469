import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { commitFiles, git } from "@proofloop/engine/testing/folders.ts";
import type { ScriptedReply, SeenRequest } from "@proofloop/engine/testing/models/index.ts";
import { bash, call, calls, heardIn, startAgents, submitWork, turnOf, write } from "../support/agents.ts";
import { startProduct } from "../support/product.ts";
import { CHECKS, SUM } from "../support/sum.ts";
import { report } from "./report.ts";

const UNITS = 10;
const TURNS = 10;
const TURN_MS = 1000;
const TIMES_SOONER = 6;

const { DOCKER_HOST, PROOFLOOP_SANDBOX = "auto", PROOFLOOP_SANDBOX_IMAGE } = process.env;
const agents = await startAgents();
const product = await startProduct({ ...agents.variables, DOCKER_HOST, PROOFLOOP_SANDBOX, PROOFLOOP_SANDBOX_IMAGE });
const folder = mkdtempSync(join(tmpdir(), "proofloop-bench-"));

function filesOf(unit: string): [code: string, test: string] {
  return [`src/${unit}.js`, `test/${unit}.test.js`];
}

/** A module, a line more of it in each turn, and a test that fails unless every line is there. */
function work(request: SeenRequest): ScriptedReply {
  const unit = /Your unit: (\w+)/.exec(heardIn(request))?.[1] ?? "";
  const [code, test] = filesOf(unit);
  const turn = turnOf(request);
  if (turn === 0) return calls(write(code, "exports.turns = 1;\n"));
  if (turn < TURNS - 2) return calls(bash(`echo 'exports.turns += 1;' >> ${code}`));
  if (turn >= TURNS - 1) return submitWork();
  const assertion = `require("node:assert").equal(require("../${code}").turns, ${TURNS - 2})`;
  return calls(write(test, `require("node:test").test("${unit}", () => ${assertion});\n`));
}

/** Gives the seconds from the submit to the delivered branch. */
async function runSwarm({ units = UNITS, atOnce = UNITS, turnMs = TURN_MS }): Promise<number> {
  const repo = mkdtempSync(join(folder, "repo-"));
  git(repo, "init", "--quiet");
  commitFiles(repo, SUM);
  const steps = Array.from({ length: units }, (_, place) => `part${place + 1}`).map((id) => ({
    id,
    title: id,
    files: filesOf(id),
    risk: "low",
  }));
  const { task, requests } = agents.cast({
    planner: [calls(call("submit_plan", { summary: "Independent parts.", steps, risks: [] }))],
    executor: [(request) => setTimeout(turnMs, work(request))],
  });
  const swarm = { delegation: "auto", max_agents: atOnce };
  const start = performance.now();
  const id = await product.start({ task, repo, workflow: "swarm", swarm, checks: CHECKS });
  const { status, error, waiting, proof, result } = await product.settled(id);
  const seconds = (performance.now() - start) / 1000;
  const outcome = [status, proof?.verdict, result?.filesChanged.length, requests("executor").length].join(", ");
  const wanted = ["complete", "proven", 2 * units, TURNS * units].join(", ");
  if (outcome === wanted) return seconds;
  const cause = JSON.stringify(error ?? waiting ?? {});
  throw new Error(`The swarm's status, verdict, files and turns are ${outcome}, and should be ${wanted}. ${cause}`);
}

try {
  console.log(`\nA swarm: ${UNITS} independent units of ${TURNS} turns, each of ${TURN_MS / 1000} s`);
  // A server's first task also loads code, which would count against whichever came first.
  await runSwarm({ units: 2, turnMs: 0 });
  const [together, inTurn] = [await runSwarm({}), await runSwarm({ atOnce: 1 })];
  report({
    name: `${UNITS} units at once (s)`,
    figure: together,
    baseline: ["one after another", inTurn],
    goal: inTurn / TIMES_SOONER,
  });
  console.log(`That is ${(inTurn / together).toFixed(1)} times sooner.`);
} finally {
  await product.stop();
  await agents.close();
  rmSync(folder, { recursive: true });
}
