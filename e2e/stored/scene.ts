import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Status } from "@proofloop/engine/protocol";
import type { ScriptedReply } from "@proofloop/engine/testing/models/index.ts";
import {
  type Agents,
  type Cast,
  call,
  calls,
  submitPlan,
  submitReview,
  submitWork,
  type Turn,
  write,
} from "../support/agents.ts";
import { ACCEPTS, APPROVES, CODES, plans, SIGNS_OFF, STRAIGHT_THROUGH, scene, TESTS } from "../support/loop.ts";
import type { Variables } from "../support/product.ts";
import { builderCast, NAME } from "../support/skill.ts";
import { FIX } from "../support/sum.ts";
import { done, swarmCast } from "../support/swarm.ts";

/** No such host is ever asked: git's settings lead it to the folder that came with the data. */
const HOST = "git.invalid";
export const REPO = `https://${HOST}/sum.git`;
export const CHECKS = ["grep -q 'a + b' sum.js"];

interface StoredTask {
  /** What it shows when the server stops. */
  status: Status;
  body?: Record<string, unknown>;
  /** `stalls` is a reply that the server that stores never gets, and the one that opens does. */
  cast(stalls: (reply: ScriptedReply) => Turn, isStoring: boolean): Cast;
}

const FIXES = [calls(FIX), submitWork()];
const FIXER = { id: "fix", files: ["sum.js"], turns: [calls(FIX), done()] };
const fixes = (): Cast => ({ executor: FIXES });

/** In the order in which they start. Those at work fill every place, so the last is left in the queue. */
export const TASKS: Record<string, StoredTask> = {
  complete: { status: "complete", cast: fixes },
  swarmed: { status: "complete", body: { workflow: "swarm" }, cast: () => swarmCast([FIXER]) },
  looped: { status: "complete", body: { workflow: "loop" }, cast: () => scene(...STRAIGHT_THROUGH) },
  cancelled: { status: "cancelled", body: { mode: "plan" }, cast: fixes },
  plan: { status: "awaiting_approval", body: { mode: "plan" }, cast: fixes },
  review: { status: "awaiting_review", body: { review: true }, cast: fixes },
  spent: { status: "error", body: { budget_limit: 1 }, cast: fixes },
  skill: {
    status: "awaiting_input",
    body: { workflow: "skill", skill: { name: NAME }, repo: undefined, checks: undefined },
    cast: () => builderCast(),
  },
  question: {
    status: "awaiting_input",
    cast: () => ({ executor: [calls(FIX), calls(call("ask", { question: "Is that all?" })), submitWork()] }),
  },
  planning: { status: "planning", cast: (stalls) => ({ planner: [stalls(submitPlan())], executor: FIXES }) },
  executing: { status: "executing", cast: (stalls) => ({ executor: [calls(FIX), stalls(submitWork())] }) },
  verifying: { status: "verifying", cast: (stalls) => ({ executor: FIXES, reviewer: [stalls(submitReview())] }) },
  swarm: {
    status: "executing",
    body: { workflow: "swarm" },
    cast: (stalls) =>
      swarmCast([
        FIXER,
        { id: "note", files: ["NOTE"], dependsOn: ["fix"], turns: [stalls(calls(write("NOTE", "It adds."))), done()] },
      ]),
  },
  loop: {
    status: "executing",
    body: { workflow: "loop" },
    cast: (stalls, isStoring) =>
      isStoring
        ? scene(plans("Make sum add"), APPROVES, CODES, ["tester", stalls({})])
        : scene(TESTS, ACCEPTS, SIGNS_OFF),
  },
  queued: { status: "queued", cast: fixes },
};

/** Gives the text of each task. `stall` is given only by the server that stores. */
export function castAll(agents: Agents, stall?: Turn): Record<string, string> {
  agents.understudy(builderCast());
  const texts = Object.entries(TASKS).map(([name, { cast }]) => {
    const stalls = (reply: ScriptedReply): Turn => stall ?? reply;
    return [name, agents.cast(cast(stalls, stall !== undefined), `Make sum add: ${name}`, name).task];
  });
  return Object.fromEntries(texts);
}

/** For a server on an unpacked `folder`. It has no key but the one that was saved there. */
export function settingsFor(folder: string, agents: Agents): Variables {
  writeFileSync(join(folder, ".gitconfig"), `[url "${folder}/"]\n\tinsteadOf = https://${HOST}/\n`);
  return {
    HOME: folder,
    PROOFLOOP_HOME: join(folder, "data"),
    PROOFLOOP_TRUSTED_HOSTS: HOST,
    PROOFLOOP_ANTHROPIC_URL: agents.url,
  };
}
