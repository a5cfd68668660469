import { expect, test } from "vitest";
import { card, PaperSwarm, step } from "./testing.ts";

function standing(swarm, id) {
  const { outcome, agent, checks } = swarm.state.swarm.units.get(id).preflight;
  return { outcome, agent, stoppedAt: checks.find(({ passed }) => !passed), step: swarm.lane(id).visit.step, checks };
}

test.each([
  [{ title: " " }, "no title"],
  [{ files: ["../outside.js"] }, "../outside.js"],
  [{ files: ["/etc/hosts"] }, "/etc/hosts"],
  [{ milestones: [{ title: "Half", weight: 0 }] }, "weight above 0"],
])("a unit with %j is rejected, and goes to the overseer with the reason", (fields, reason) => {
  const swarm = new PaperSwarm([step("bad", fields), step("good")]);
  const stoppedAt = { name: "valid", detail: expect.stringContaining(reason) };
  expect(standing(swarm, "bad")).toMatchObject({ outcome: "rejected", stoppedAt, step: "oversee" });
  expect(standing(swarm, "good")).toMatchObject({ outcome: "ready", step: "work", checks: { length: 5 } });
});

test("a unit is queued until its own dependencies are done, whatever else still runs", () => {
  const swarm = new PaperSwarm([step("a"), step("b"), step("slow"), step("c", { dependsOn: ["A", "b"] })]);
  swarm.finish("a");
  expect(standing(swarm, "c")).toMatchObject({ outcome: "queued", stoppedAt: { detail: "It comes after b." } });
  swarm.finish("b");
  expect(standing(swarm, "c").step).toBe("work");
});

test("a unit waits for a lock until its holder is done, or has kept it waiting too long", () => {
  const swarm = new PaperSwarm(["a", "b", "c"].map((id) => step(id, { locks: ["package.json"] })));
  expect(standing(swarm, "b")).toMatchObject({ outcome: "waiting", stoppedAt: { detail: "a holds package.json." } });
  swarm.now = 5000;
  swarm.finish("a");
  expect([standing(swarm, "b").outcome, standing(swarm, "c").outcome]).toEqual(["ready", "waiting"]);
  swarm.ring("b");
  expect([swarm.now, standing(swarm, "c").outcome]).toEqual([65_000, "ready"]);
});

const CARDS = [
  card("any", { capabilities: ["*"], constraints: ["max_files:2"], contextSize: 1000 }),
  card("sql", { capabilities: ["database"], constraints: ["max_parallel:1"] }),
  card("python", { capabilities: ["database"], languages: ["Python"], constraints: ["max_parallel:1"] }),
];

test.each([
  [{}, "any"],
  [{ requires: ["database"] }, "sql"],
  [{ requires: ["database"], prefers: ["python"] }, "python"],
  [{ requires: ["painting"], prefers: ["python"] }, "any"],
  [{ files: ["1", "2", "3"] }, "sql"],
  [{ contextSize: 2000 }, "sql"],
  [{ agent: "python" }, "python"],
])("a unit with %j goes to %s", (fields, agent) => {
  expect(standing(new PaperSwarm([step("a", fields)], { team: { agents: CARDS } }), "a").agent).toBe(agent);
});

test("where the agent that was asked for lacks a capability another takes the unit, and with none it is rejected", () => {
  const steps = [step("a", { agent: "sql", requires: ["python"] }), step("b", { requires: ["rust"] })];
  const swarm = new PaperSwarm(steps, { team: { agents: CARDS.slice(1) } });
  expect(standing(swarm, "a").checks[3].detail).toBe("sql lacks python, so it goes to python.");
  expect(standing(swarm, "b")).toMatchObject({ outcome: "rejected", stoppedAt: { name: "capabilities" } });
});

test.each([
  [{ team: { max_agents: 2 } }, "at once are at work"],
  [{ team: { agents: CARDS.slice(1) } }, "is busy"],
  [{ options: { budget_limit: 25_000 } }, "budget"],
])("with %j a third unit is held back until one is done", (setting, reason) => {
  const swarm = new PaperSwarm([step("a"), step("b"), step("c")], setting);
  const stoppedAt = { name: "resources", detail: expect.stringContaining(reason) };
  expect(standing(swarm, "c")).toMatchObject({ outcome: "held", stoppedAt });
  swarm.finish("a");
  expect(standing(swarm, "c").outcome).toBe("ready");
});
