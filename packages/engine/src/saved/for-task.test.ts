import { describe, expect, test } from "vitest";
import { memoryTree } from "../proof/testing.ts";
import { type PlanSubmission, type SwarmOptions, TaskOptions, type Team, type Workflow } from "../protocol/index.ts";
import type { Files } from "../testing/folders.ts";
import { checkSwarmOptions, loadSaved, planYaml, type Saved, teamYaml } from "./index.ts";

const FLOW = { start: "work", on_message: "work", steps: {} };
const SINGLE: Workflow = { ...FLOW, name: "quick", agents: {}, partials: {} };
const SWARM: Workflow = { ...SINGLE, name: "swarm", lane: FLOW };

function taskWith(swarm?: SwarmOptions, workflow = SWARM): Parameters<typeof loadSaved>[1] {
  return { workflow, options: TaskOptions.parse({ task: "Build it", swarm }) };
}

function load(swarm?: SwarmOptions, files: Files = {}, workflow = SWARM): Promise<Saved> {
  return loadSaved({ tree: memoryTree(files), home: "no-such-folder" }, taskWith(swarm, workflow));
}

/** Text that YAML would take for something else, were it written as it is. */
const AWKWARD = [
  "",
  "null",
  "~",
  "1.10",
  "true",
  "*",
  "a: b # c",
  " lead\n\ttab\n\n",
  "a\r\nb\rc",
  "a, b",
  "\0\u00A0\uFEFF😀",
  "<<",
];

test("a task that is no swarm gets no team, and may not ask for one", async () => {
  expect(await load(undefined, { ".proofloop/teams/default.yaml": "?" }, SINGLE)).toStrictEqual({});
  expect(() => checkSwarmOptions(taskWith({ max_agents: 2 }, SINGLE))).toThrow(
    '"quick" does not. Set workflow to "swarm"',
  );
});

describe("a team", () => {
  test("is the default one unless another is named, and the task's settings go over its own", async () => {
    const { team } = await load({ max_agents: 3 });
    expect(team).toMatchObject({ name: "default", max_agents: 3, conflicts: "escalate", lock_seconds: 1800 });
    expect(team?.agents[0]).toMatchObject({ name: "generalist", capabilities: ["*"] });

    const files = { ".proofloop/teams/web.yml": "max_agents: 2\nlock_seconds: 9\nagents: { name: a }" };
    expect(await load({ team: "Web", conflicts: "merge_required", lock_seconds: 5 }, files)).toMatchObject({
      team: { name: "web", max_agents: 2, conflicts: "merge_required", lock_seconds: 5 },
    });
    await expect(load({ team: "wbe" }, files)).rejects.toThrow("use one of: default, web.");
  });

  test.each([
    "[max_files:5, max_parallel:2]",
    "[max_files: 5, max_parallel: 2]",
    "{ maxFiles: 05, max-parallel: 2 }",
    '"max_files: 5, max_parallel:2"',
  ])("has cards whose limits may be written %s", async (limits) => {
    const team = `agents:\n  - name: Web\n    capabilities: ui, forms\n    constraints: ${limits}\n    model: Fast\n    contextSize: 200_000`;
    expect((await load({ team })).team?.agents).toStrictEqual([
      {
        name: "web",
        type: "web",
        capabilities: ["ui", "forms"],
        constraints: ["max_files:5", "max_parallel:2"],
        model: "fast",
        contextSize: 200_000,
        languages: [],
        specialties: [],
      },
    ]);
  });

  test.each([
    ["name: a", "agents: needs a card"],
    ["agents: [{ name: a }, { name: A }]", "two cards named a"],
    ["agents: [{ name: a, skills: [x] }]", "agents.0: It has no key skills. The keys are name, type, capabilities,"],
    ["agents: [{ name: a, model: gpt }]", "The classes are thinking, coding, fast"],
    ["agents: [{ name: a, constraints: [max_lines:5] }]", '"max_lines:5" must be max_files:N or max_parallel:N'],
    ["agents: [{ name: a, constraints: [max_parallel:0] }]", "from 1 to 1000"],
    ["agents: [{ name: a, constraints: [max_files:1, max_files:2] }]", "has max_files twice"],
    ["agents: [{ name: a, constraints: &a { max_files: *a } }]", "Use fewer aliases"],
    ["agents: [{ name: a, context_size: 200k }]", "must be a plain number"],
    ["agents:\n  - name: a\n    capabilities: [*]", "quotes"],
    ["max_agents: 11\nagents: [{ name: a }]", "max_agents: must be a whole number from 1 to 10"],
  ])("is refused when the task starts: %s", (team, cause) => {
    expect(() => checkSwarmOptions(taskWith({ team }))).toThrow(cause);
  });

  test("reads back as it was written, from YAML or JSON", async () => {
    const card = {
      type: "1.0",
      capabilities: ["*", "a, b"],
      constraints: ["max_files:5"],
      languages: [],
      specialties: ["null"],
    };
    const agents = AWKWARD.map((instructions, n) => ({
      ...card,
      name: `${n}`,
      model: "openai/x",
      contextSize: 9,
      instructions,
    }));
    const team: Team = { name: "no", max_agents: 2, conflicts: "first_writer_wins", lock_seconds: 1.5, agents };
    for (const text of [teamYaml(team), JSON.stringify(team)])
      expect(await load({ team: text })).toStrictEqual({ team });
  });
});

describe("a plan", () => {
  test("needs only titles, and takes short forms", async () => {
    const text = `steps:
  - { id: 1, title: Table, files: db.sql, publishes: Menu, milestones: [Made, { title: Filled, weight: 3 }] }
  - title: Route
    depends_on: 1
    context_size: 5000
    checks: node -e "f(a, b)"
    needs:
`;
    const milestones = [
      { title: "Made", weight: 1 },
      { title: "Filled", weight: 3 },
    ];
    expect((await load({ plan: "menu" }, { ".proofloop/plans/menu.yaml": text })).plan).toStrictEqual({
      summary: "",
      risks: [],
      steps: [
        {
          id: "1",
          title: "Table",
          files: ["db.sql"],
          risk: "low",
          publishes: [{ name: "Menu", signature: "" }],
          milestones,
        },
        { title: "Route", files: [], risk: "low", dependsOn: ["1"], contextSize: 5000, checks: ['node -e "f(a, b)"'] },
      ],
    });
  });

  test.each([
    ["summary: a", "steps: needs a step"],
    ["steps: [{ id: a }]", "steps.0.title: is missing"],
    ["steps: [{ title: a, owns: [x] }]", "has no key owns. The keys are id, title,"],
    [`steps: [{ title: a, checks: [${Array(11).fill("x")}] }]`, "steps.0.checks"],
    ["steps: [{ id: a, title: a, depends_on: b }, { id: b, title: b, depends_on: a }]", "a → b → a"],
    ["steps: [{ title: a, files: x }, { title: b, files: x }]", "both own x"],
  ])("is refused, as text or as a file: %s", async (plan, cause) => {
    expect(() => checkSwarmOptions(taskWith({ plan }))).toThrow(cause);
    await expect(load({ plan: "p" }, { ".proofloop/plans/p.yaml": plan })).rejects.toThrow(cause);
  });

  test("may not grow without bounds through aliases", async () => {
    const plan = `steps: [&a { title: ${"x".repeat(50_000)} }${", *a".repeat(30)}]`;
    await expect(load({ plan })).rejects.toThrow("with its aliases written out");
  });

  test("reads back as it was written, from YAML or JSON", async () => {
    const full = {
      id: "full",
      title: "Everything",
      files: ["a,b.ts"],
      risk: "high" as const,
      dependsOn: ["unit-2"],
      tables: ["t"],
      endpoints: ["GET /a/:id"],
      components: [],
      locks: ["package.json"],
      publishes: [{ name: "f", signature: "(a: 1) => {\n  b: 2\n}" }],
      needs: ["f"],
      requires: ["api"],
      prefers: ["go"],
      contextSize: 0,
      milestones: [{ title: "1", weight: 1e-7 }],
      checks: ["! grep x"],
      agent: "backend",
      model: "fast",
    };
    const steps = [
      full,
      ...AWKWARD.map((text) => ({ title: text, description: text, files: [], risk: "low" as const })),
    ];
    const plan: PlanSubmission = { summary: "Two\nlines\n", steps, risks: AWKWARD };
    for (const text of [planYaml(plan), JSON.stringify(plan)])
      expect((await load({ plan: text })).plan).toStrictEqual(plan);
  });
});
