import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { commitFiles, git } from "@proofloop/engine/testing/folders.ts";
import { type ScriptedReply, type SeenRequest, startModelStandIn } from "@proofloop/engine/testing/models/index.ts";
import { bash, call, calls, KEY, memberOf } from "../support/agents.ts";
import { residentMegabytes } from "../support/processes.ts";
import { startProduct } from "../support/product.ts";
import { CHECKS, FIX, NEW_TEST, SUM } from "../support/sum.ts";
import { report } from "./report.ts";

const [EARLY, LATE] = [100, 1000];
/** Each figure is over this many hand-offs, from its mark on. */
const SPAN = 50;
const TASKS_IN_A_PLAN = 10;

const times: number[] = [];
const megabytes = new Map<number, number>();
let tasksBegun = 0;

/** Every task takes three hand-offs, a command and a changed file. After ten, the supervisor asks for more. */
function turnOfTeam(request: SeenRequest): ScriptedReply {
  const handOffs = times.push(performance.now()) - 1;
  if ([EARLY, LATE].includes(handOffs)) megabytes.set(handOffs, residentMegabytes(product.pid()));
  const [member, news] = [memberOf(request), request.messages.at(-1)?.text.split("It is your turn.").at(-1) ?? ""];
  if (member === "planner") {
    const tasks = Array.from({ length: TASKS_IN_A_PLAN }, (_, place) => `Count to ${tasksBegun + place + 1}`);
    return calls(call("planTasks", { tasks, reasoning: "One at a time." }));
  }
  if (member === "coder")
    return calls(bash(`echo ${++tasksBegun} > count.txt`), call("taskImplemented", { summary: "Counted." }));
  if (member === "tester") return calls(bash("test -s count.txt"), call("testsPassed", { evidence: "It is there." }));
  if (handOffs > LATE + SPAN) return calls(FIX, NEW_TEST, call("sign_off", { summary: "Enough." }));
  if (news.includes('tool="planTasks"')) return calls(call("approvePlan", {}));
  if (news.includes('tool="testsPassed"')) return calls(call("acceptTask", { evidence: "I read it." }));
  return calls(call("nameGaps", { gaps: "Count on." }));
}

function msPerHandOff(mark: number): number {
  return (Number(times[mark + SPAN]) - Number(times[mark])) / SPAN;
}

const { DOCKER_HOST, PROOFLOOP_SANDBOX = "auto", PROOFLOOP_SANDBOX_IMAGE } = process.env;
const standIn = await startModelStandIn({
  key: KEY,
  keepsRequests: false,
  script: (request) => (memberOf(request) ? turnOfTeam(request) : { text: "Counting" }),
});
const product = await startProduct({
  PROOFLOOP_ANTHROPIC_URL: standIn.url,
  PROOFLOOP_ANTHROPIC_KEY: KEY,
  DOCKER_HOST,
  PROOFLOOP_SANDBOX,
  PROOFLOOP_SANDBOX_IMAGE,
});
const repo = mkdtempSync(join(tmpdir(), "proofloop-bench-"));

try {
  console.log(`\nA loop: the default team, for over ${LATE} hand-offs`);
  git(repo, "init", "--quiet");
  commitFiles(repo, SUM);
  const id = await product.start({ task: "Count", repo, workflow: "loop", checks: CHECKS });
  // It is followed as `proofloop loop` follows it.
  await (await product.request(`/agent/task/${id}/events?until=waiting`)).body?.pipeTo(new WritableStream());
  const { status, error, proof, loop } = await product.task(id);
  if (proof?.verdict !== "proven" || status !== "complete" || loop?.handOffs !== times.length - 1)
    throw new Error(`The loop should end proven, with a hand-off a turn: ${JSON.stringify({ status, error, loop })}`);
  const measures = { "Time per hand-off": msPerHandOff, Memory: (mark: number) => Number(megabytes.get(mark)) };
  for (const [name, measure] of Object.entries(measures)) {
    report({
      name: `${name} after ${LATE} (${measure === msPerHandOff ? "ms" : "MB"})`,
      figure: measure(LATE),
      baseline: [`after ${EARLY}`, measure(EARLY)],
      goal: 2 * measure(EARLY),
    });
  }
} finally {
  await product.stop();
  await standIn.close();
  rmSync(repo, { recursive: true });
}
