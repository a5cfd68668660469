import { randomInt } from "node:crypto";
import { OWNER, Problem, TaskRequest } from "@proofloop/engine/protocol";
import { git, temporaryFolder, temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { readConfig, startService } from "@proofloop/worker";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { bash, calls, edit, startAgents, submitWork } from "./support/agents.ts";

const SEED = Number(process.env.PROOFLOOP_TEST_SEED ?? randomInt(2 ** 31));
const MOST_APPENDS = 100;
/** The short run crashes at every third append, and the seed says from which. `npm run test:faults` leaves none out. */
const STRIDE = Number(process.env.PROOFLOOP_TEST_STRIDE ?? 5);

/** Applied twice, either change would leave a second line behind. */
function executor({ messages }) {
  const results = messages.filter(({ role }) => role === "tool");
  if (results.length === 0) return calls(edit("log.txt", "start\n", "start\nedited\n"));
  return results.some(({ name, isError }) => name === "bash" && !isError)
    ? submitWork()
    : calls(bash("echo shell >> log.txt"));
}

test(`a crash at any append of a task changes nothing of its end (PROOFLOOP_TEST_SEED=${SEED})`, async () => {
  const agents = await startAgents();
  onTestFinished(agents.close);
  vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => void vi.restoreAllMocks());
  const env = { PATH: process.env.PATH, HOME: temporaryFolder(), PROOFLOOP_SANDBOX: "none", ...agents.variables };
  const { engine, store, stop } = await startService(
    readConfig({ ...env, PROOFLOOP_HOME: env.HOME, PROOFLOOP_LEASE_SECONDS: "3600" }),
  );
  onTestFinished(stop);

  // A crash is the end of a lease and all that it held, just before its append lands or just after.
  const { append } = store.runs;
  let crash = null;
  store.runs.append = async (runId, events, lease) => {
    if (!lease || --crash.appendsLeft !== 0) return append(runId, events, lease);
    if (crash.hasLanded) await append(runId, events, lease);
    await store.leases.release(lease, null);
    throw new Problem("unavailable", "Crashed.");
  };

  async function endOf(plan) {
    crash = plan;
    const repo = temporaryRepository({ "log.txt": "start\n" });
    const { task, requests } = agents.cast({ executor: [executor] });
    const { id } = await engine.start(
      OWNER,
      TaskRequest.parse({ task, repo, mode: "execute", checks: ["grep -q shell log.txt"] }),
    );
    const types = [];
    const following = { after: 0, until: "ended", signal: new AbortController().signal };
    for await (const { type } of engine.events(OWNER, id, following)) types.push(type);
    const { status, proof, result, error } = await engine.task(OWNER, id);
    const replies = (await store.runs.read(id, 0)).events.filter(({ type }) => type === "model_replied");
    // At most the reply that was in flight, or on its way into the log, is asked for again.
    expect(requests().length - replies.length).toBeLessThanOrEqual(1);
    return {
      status,
      error,
      verdict: proof?.verdict,
      text: result && git(repo, "show", `${result.branch}:log.txt`),
      commits: git(repo, "rev-list", "--count", "--branches"),
      milestones: types.filter((type) => ["plan", "verification", "complete"].includes(type)),
    };
  }

  const calm = await endOf({ appendsLeft: 0 });
  const appends = -crash.appendsLeft;
  expect(calm).toMatchObject({ status: "complete", verdict: "proven", text: "start\nedited\nshell", commits: "2" });
  expect(appends).toBeGreaterThan(20);
  const landings = fc.sample(fc.boolean(), { seed: SEED, numRuns: MOST_APPENDS });
  for (let place = 1 + (SEED % STRIDE); place <= appends; place += STRIDE) {
    const hasLanded = landings[place];
    expect(await endOf({ appendsLeft: place, hasLanded }), `append ${place}, landed: ${hasLanded}`).toEqual(calm);
  }
  expect(agents.rejections).toEqual([]);
}, 300_000);
