import type { ScriptedReply } from "@proofloop/engine/testing/models/index.ts";
import { type Agents, call, calls, heardIn, type Play, submitWork, write } from "./agents.ts";
import { FIX_WITH_TEST, FIXED_SUM } from "./sum.ts";

function moduleWithTest(name: string, code: string, assertion: string): ScriptedReply {
  const test = `const ${name} = require("../${name}.js");
require("node:test")("${name}", () => require("node:assert").equal(${assertion}));
`;
  return calls(write(`${name}.js`, `module.exports = ${code};\n`), write(`test/${name}.test.js`, test));
}

function specOf(mark: string, criteria: string[]): ScriptedReply {
  const markdown = `From idea-1. ${mark}

## Problem Statement
The library can't average a list, and its sum is wrong.

## Requirements
- R1: sum(a, b) adds.
- R2: total(list) adds a whole list.
- R3: mean(list) gives the average.

## Acceptance Criteria
${criteria.map((criterion) => `- [ ] ${criterion}`).join("\n")}`;
  return calls(call("submit_spec", { title: "Averages", markdown }));
}

/**
 * The agents that take an idea for the sum repository to three dependent items. The spec and the backlog each fall
 * short once, the first item is handed in undone, and the last breaks `sum` until it is told so.
 */
export function castAverages(agents: Agents): Record<"idea" | "spec" | "backlog" | "mean", Play> {
  const sum = agents.cast({ executor: [submitWork(["sum adds."]), FIX_WITH_TEST, submitWork(["sum(2, 3) is 5."])] });
  const total = agents.cast({
    executor: [moduleWithTest("total", "(list) => list.reduce((a, b) => a + b, 0)", "total([1, 2]), 3"), submitWork()],
  });
  const average = moduleWithTest("mean", '(list) => require("./total.js")(list) / list.length', "mean([1, 3]), 2");
  const breaking = calls(write("sum.js", FIXED_SUM.replace("+", "*")), ...(average.calls ?? []));
  const mean = agents.cast({
    executor: [(request) => (heardIn(request).includes("rolled back") ? average : breaking), submitWork()],
  });
  const items = Object.entries({ add: sum, total, mean }).map(([key, { task }], place, all) => ({
    key,
    title: ["Make sum add", "Add up a list", "Average a list"][place],
    description: task.replace(/^.*\n+/, ""),
    priority: place,
    dependsOn: all.slice(Math.max(0, place - 1), place).map(([earlier]) => earlier),
    checks: [`node --test test/${key}.test.js`],
    requirements: [`R${place + 1}`],
  }));
  const backlog = agents.cast(
    { task: [items.slice(0, 2), items].map((some) => calls(call("submit_backlog", { items: some }))) },
    "",
  );
  const criteria = ["sum(2, 3) is 5", "total([1, 2]) is 3", "mean([1, 3]) is 2"];
  const spec = agents.cast(
    { spec: [criteria.slice(1), criteria].map((some) => specOf(backlog.task.trim(), some)) },
    "",
  );
  const summary = `People who use the library want the average of a list. ${spec.task.trim()}`;
  const ideation = [calls(call("submit_idea", { title: "Averages", summary, research: [] }))];
  return { idea: agents.cast({ ideation }, "I want averages"), spec, backlog, mean };
}
