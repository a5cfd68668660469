import { SwarmReport, type Task } from "@proofloop/engine/protocol";
import { git } from "@proofloop/engine/testing/folders.ts";
import type { ScriptedReply, SeenRequest } from "@proofloop/engine/testing/models/index.ts";
import { type Cast, call, calls, heardIn, type Play, turnOf, write } from "./agents.ts";
import type { Stage } from "./stage.ts";

type Turn = ScriptedReply | ((request: SeenRequest) => ScriptedReply | Promise<ScriptedReply>);

/** A plan's step, with the replies of its agent in one conversation. The last one repeats. */
export interface ScriptedUnit extends Record<string, unknown> {
  id: string;
  turns?: Turn[];
}

/** The agents beside the units' own, each as its replies in one conversation. */
export type Helpers = Partial<Record<"senior" | "replanner" | "merger" | "integrator" | "finalReview", Turn[]>>;

export const done = (summary = "Done."): ScriptedReply => calls(call("submit_work", { summary, claims: [] }));
export const approve = calls(call("submit_review", { approved: true, issues: [], suggestions: [] }));
export const advise = (advice: string): ScriptedReply =>
  calls(call("submit_review", { approved: false, issues: [], suggestions: [advice] }));

export function planOf(units: ScriptedUnit[], summary = "Build it in parts."): ScriptedReply {
  const steps = units.map(({ turns: _turns, ...step }) => ({ title: step.id, files: [], risk: "low", ...step }));
  return calls(call("submit_plan", { summary, steps, risks: [] }));
}

export function unitIn({ messages }: SeenRequest): string | null {
  return /<unit id="([^"]+)">/.exec(messages[0]?.text ?? "")?.[1] ?? null;
}

/** Which of the swarm's agents a request is from. */
export function agentIn(request: SeenRequest): keyof Helpers | "overseer" | "member" {
  const { system, submitTool } = request;
  if (submitTool === "submit_plan") return unitIn(request) ? "replanner" : "overseer";
  if (submitTool === "submit_review") return system.includes("You are the senior") ? "senior" : "finalReview";
  if (!unitIn(request)) return "integrator";
  return system.includes("You are the merge agent") ? "merger" : "member";
}

/** What the agent has been told since its last reply. */
export function newsIn(request: SeenRequest): string {
  const { messages } = request;
  return heardIn({
    ...request,
    messages: messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1),
  });
}

/** The cast of a swarm whose overseer plans these units. `later` are those that a split will add. */
export function swarmCast(units: ScriptedUnit[], helpers: Helpers = {}, later: ScriptedUnit[] = []): Cast {
  function turnsFor(request: SeenRequest): Turn[] {
    const agent = agentIn(request);
    if (agent === "overseer") return [planOf(units)];
    const own =
      agent === "member" ? [...units, ...later].find(({ id }) => id === unitIn(request))?.turns : helpers[agent];
    return own ?? [request.submitTool === "submit_review" ? approve : done()];
  }
  const play: Turn = (request) => {
    const turns = turnsFor(request);
    const turn = turns[turnOf(request)] ?? turns.at(-1) ?? {};
    return typeof turn === "function" ? turn(request) : turn;
  };
  return { planner: [play], executor: [play], reviewer: [play] };
}

interface SettledSwarm extends Pick<Play, "requests"> {
  id: string;
  task: Task;
  report(): Promise<SwarmReport>;
  /** On the delivered branch. */
  fileOf(path: string): string;
}

/** Runs a swarm until it has ended or waits. Unless `body` says otherwise, its one check always passes. */
export function useSwarms(stage: Stage): (cast: Cast, body?: Record<string, unknown>) => Promise<SettledSwarm> {
  return async (cast, body) => {
    const play = await stage.play(cast, { workflow: "swarm", checks: ["true"], ...body });
    const task = await stage.product.settled(play.id);
    return {
      ...play,
      task,
      report: async () =>
        SwarmReport.parse(await (await stage.product.request(`/agent/task/${play.id}/agents`)).json()),
      fileOf: (path) => git(play.repo, "show", `proofloop/${task.name}:${path}`),
    };
  };
}

/** A unit that writes one file, which it owns, and submits. */
export function writer(id: string, fields: Record<string, unknown> = {}): ScriptedUnit {
  return { id, files: [`${id}.txt`], turns: [calls(write(`${id}.txt`, `${id}\n`)), done(`Wrote ${id}.`)], ...fields };
}

function part(
  id: string,
  { title, code, test, ...fields }: { title: string; code: string; test: string } & Record<string, unknown>,
): ScriptedUnit {
  const [source, spec] = [`src/${id}.js`, `test/${id}.test.js`];
  const header = `const { test } = require("node:test");\nconst { equal } = require("node:assert");\n`;
  const reached = (milestone: string): ReturnType<typeof call> => call("progress", { milestones: [milestone] });
  return {
    id,
    title,
    files: [source, spec],
    milestones: [
      { title: "Code", weight: 60 },
      { title: "Test", weight: 40 },
    ],
    ...fields,
    turns: [
      { text: `Writing ${source}.`, ...calls(write(source, `${code}\n`), reached("Code")) },
      calls(
        write(spec, `${header}const ${id} = require("../${source}");\n\ntest("${title}", () => ${test});\n`),
        reached("Test"),
      ),
      done(`Added ${source} with a test.`),
    ],
  };
}

const CART = "[{ cents: 500, count: 2 }]";

/** Receipts for the sum repository, in six units. `total` needs `tax` and `discount`, which both need `subtotal`. */
export const RECEIPTS: ScriptedUnit[] = [
  part("subtotal", {
    title: "Add up a cart",
    publishes: [{ name: "subtotal", signature: "subtotal(cart): cents" }],
    code: "module.exports = (cart) => cart.reduce((sum, { cents, count }) => sum + cents * count, 0);",
    test: `equal(subtotal(${CART}), 1000)`,
  }),
  part("money", {
    title: "Show cents as dollars",
    prefers: ["frontend"],
    code: 'module.exports = (cents) => "$" + (cents / 100).toFixed(2);',
    test: 'equal(money(1050), "$10.50")',
  }),
  part("tax", {
    title: "Work out the tax",
    dependsOn: ["subtotal"],
    needs: ["subtotal"],
    requires: ["backend"],
    code: 'const subtotal = require("./subtotal.js");\n\nmodule.exports = (cart) => Math.round(subtotal(cart) * 0.2);',
    test: `equal(tax(${CART}), 200)`,
  }),
  part("discount", {
    title: "Take a discount off large carts",
    dependsOn: ["subtotal"],
    needs: ["subtotal"],
    code: 'const subtotal = require("./subtotal.js");\n\nmodule.exports = (cart) => (subtotal(cart) >= 1000 ? 100 : 0);',
    test: `equal(discount(${CART}), 100)`,
  }),
  part("total", {
    title: "Total the bill",
    dependsOn: ["tax", "discount"],
    code: 'const [subtotal, tax, discount] = ["subtotal", "tax", "discount"].map((name) => require("./" + name));\n\nmodule.exports = (cart) => subtotal(cart) + tax(cart) - discount(cart);',
    test: `equal(total(${CART}), 1100)`,
  }),
  part("receipt", {
    title: "Print the receipt",
    dependsOn: ["total", "money"],
    code: 'const money = require("./money.js");\nconst total = require("./total.js");\n\nmodule.exports = (cart) => "Total: " + money(total(cart));',
    test: `equal(receipt(${CART}), "Total: $11.00")`,
  }),
];
