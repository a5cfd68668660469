import { temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { describe, expect, test } from "vitest";
import { call, calls, edit, heardIn, turnOf, write } from "./support/agents.ts";
import { gate, useStage } from "./support/stage.ts";
import { SUM } from "./support/sum.ts";
import { advise, agentIn, done, newsIn, planOf, swarmCast, unitIn, useSwarms, writer } from "./support/swarm.ts";

const stage = useStage();
const swarm = useSwarms(stage);

const of = (id) => (request) => unitIn(request) === id;
const send = (to, type, text, more = {}) => call("message", { to, type, text, ...more });

/** Holds a reply until a unit of the newest task has landed. */
function afterLanding(id, turn) {
  return async (request) => {
    const isDone = async () => {
      const { tasks } = await stage.product.call("GET /agent/tasks?limit=1");
      return tasks[0].swarm.units.some((unit) => unit.id === id && unit.status === "done");
    };
    await expect.poll(isDone).toBe(true);
    return typeof turn === "function" ? turn(request) : turn;
  };
}

describe("the ladder", () => {
  const stubborn = (word) => ({
    id: "hard",
    files: ["hard.txt", "soft.txt"],
    checks: ["grep -q right hard.txt"],
    turns: [
      (request) => {
        const text = heardIn(request).includes(word) ? "right\n" : `wrong ${"x".repeat(turnOf(request))}\n`;
        return calls(write("hard.txt", text), ...done().calls);
      },
    ],
  });

  test("goes from the agent to the senior, the overseer and the person, while other units go on", async () => {
    const revision = planOf([{ id: "hard", files: ["hard.txt"], model: "anthropic/claude-haiku-4-5" }], "Think again.");
    const units = [stubborn("Write right."), writer("easy"), writer("after", { dependsOn: ["hard"] })];
    const helpers = { senior: [advise("Mind the spelling.")], replanner: [revision] };
    const { id, task, requests } = await swarm(swarmCast(units, helpers));
    expect(task).toMatchObject({ status: "awaiting_input", waiting: { kind: "question", unit: "hard" } });
    expect(task.waiting.question).toContain("`grep -q right hard.txt` fails");
    const statuses = async () => (await stage.product.task(id)).swarm.units.map(({ status }) => status);
    await expect.poll(statuses).toEqual(["blocked", "done", "queued"]);

    await stage.product.answer(id, "message", { text: "Write right." });
    expect(await stage.product.settled(id)).toMatchObject({
      status: "complete",
      swarm: { units: [{ attempt: 5 }, {}, {}] },
    });
    const rungs = requests().filter(of("hard"));
    expect(rungs.map(agentIn)).toEqual(["member", "member", "senior", "member", "replanner", "member", "member"]);
    expect(rungs.map(turnOf)).toEqual([0, 1, 0, 2, 0, 0, 1]);
    expect(newsIn(rungs[1])).toContain("$ grep -q right hard.txt");
    expect(newsIn(rungs[3])).toContain("Mind the spelling.");
    expect(newsIn(rungs[5])).toContain("Think again.");
    expect([rungs[0].model === "claude-haiku-4-5", rungs[5].model]).toEqual([false, "claude-haiku-4-5"]);
  });

  test("the overseer may split a unit, whose files and dependents go to its parts", async () => {
    const parts = [{ id: "one", files: ["hard.txt"] }, writer("two", { files: ["two.txt"], dependsOn: ["one"] })];
    const units = [stubborn("never"), writer("after", { dependsOn: ["hard"] })];
    const { task, fileOf } = await swarm(swarmCast(units, { replanner: [planOf(parts)] }, parts));
    expect(task.swarm.units).toMatchObject([
      { id: "hard", status: "split" },
      { id: "after", status: "done", dependsOn: ["one", "two"] },
      { id: "one", status: "done" },
      { id: "two", status: "done" },
    ]);
    expect(fileOf("hard.txt")).toBe("wrong xx");
  });

  test("a failed agent's replacement starts from its files, decisions and next step", async () => {
    const noted = call("progress", { milestones: ["half"], decisions: ["Use tabs."], next_step: "Add the end." });
    const start = (request) =>
      heardIn(request).includes("<checkpoint>") ? done() : calls(write("a.txt", "half\n"), noted);
    const unit = writer("a", { milestones: [{ title: "Half", weight: 1 }], turns: [start, { text: "Hm." }] });
    const { requests, fileOf } = await swarm(swarmCast([unit]));
    const brief = requests("executor").at(-1).messages[0].text;
    for (const line of [
      "Changed: a.txt",
      "Decided: Use tabs.",
      "Next step: Add the end.",
      "reached: Half",
      "called no tool",
    ])
      expect(brief).toContain(line);
    expect(fileOf("a.txt")).toBe("half");
  });
});

describe("conflicts", () => {
  const BOTH = "first\nsecond\n";
  const rivals = (afterwards) => [
    { id: "first", turns: [calls(write("shared.txt", "first\n")), done()] },
    { id: "second", turns: [calls(write("shared.txt", "second\n")), afterLanding("first", done()), ...afterwards] },
  ];
  const resolving = [calls(call("read", { path: "shared.txt" }), write("shared.txt", BOTH)), done("Kept both.")];

  test("first_writer_wins keeps what landed, and shows the other unit what it lost", async () => {
    const { requests, fileOf, report } = await swarm(swarmCast(rivals([done()])), {
      swarm: { conflicts: "first_writer_wins" },
    });
    expect(fileOf("shared.txt")).toBe("first");
    expect(newsIn(requests().findLast(of("second")))).toContain("\n+second\n");
    expect((await report()).conflicts).toMatchObject([
      {
        kind: "file",
        subject: "shared.txt",
        unit: "second",
        others: ["first"],
        resolution: { by: "engine" },
        settled: true,
      },
    ]);
  });

  test("merge_required has a merge agent resolve git's markers", async () => {
    const cast = swarmCast(rivals([]), { merger: resolving });
    const { requests, fileOf, report } = await swarm(cast, { swarm: { conflicts: "merge_required" } });
    expect(newsIn(requests().findLast((request) => agentIn(request) === "merger"))).toContain("<<<<<<<");
    expect(fileOf("shared.txt")).toBe(BOTH.trim());
    expect((await report()).conflicts).toMatchObject([{ resolution: { by: "merger", text: "Kept both." } }]);
  });

  test("by default the senior rules, and markers that are left can't land", async () => {
    const { requests, fileOf, report } = await swarm(
      swarmCast(rivals([done(), ...resolving]), { senior: [advise("Keep both.")] }),
    );
    const told = heardIn(requests().findLast(of("second")));
    expect(told).toContain("Keep both.");
    expect(told).toContain("Conflict markers remain in shared.txt.");
    expect(fileOf("shared.txt")).toBe(BOTH.trim());
    expect((await report()).conflicts).toMatchObject([
      { policy: "escalate", resolution: { by: "senior", text: "Keep both." } },
    ]);
  });

  test("versions that clash are a conflict although git merges the files", async () => {
    const manifest = (id, version) => write(`${id}/package.json`, JSON.stringify({ dependencies: { left: version } }));
    const units = [
      { id: "a", turns: [calls(manifest("a", "1.0.0")), done()] },
      {
        id: "b",
        turns: [
          calls(manifest("b", "2.0.0")),
          afterLanding("a", done()),
          calls(edit("b/package.json", "2.0", "1.0")),
          done(),
        ],
      },
    ];
    const { fileOf, report } = await swarm(swarmCast(units));
    expect((await report()).conflicts).toMatchObject([{ kind: "dependency", subject: "left", others: ["a"] }]);
    expect(fileOf("b/package.json")).toContain("1.0.0");
  });

  test.each([
    ["escalate", "greet(name, mood)"],
    ["first_writer_wins", "greet(name)"],
  ])("a changed interface has a finished consumer checked again, under %s", async (conflicts, signature) => {
    const change = calls(call("publish", { name: "greet", signature: "greet(name, mood)" }));
    const units = [
      {
        id: "maker",
        publishes: [{ name: "greet", signature: "greet(name)" }],
        turns: [afterLanding("user", change), done()],
      },
      writer("user", { needs: ["greet"] }),
      writer("bystander"),
    ];
    const { id, task, requests, report } = await swarm(swarmCast(units), { swarm: { conflicts } });
    expect(task.status).toBe("complete");
    expect((await report()).conflicts).toMatchObject([{ kind: "interface", subject: "greet", others: ["user"] }]);
    expect(newsIn(requests().filter(of("user"))[2])).toContain(`is now: ${signature}\n`);
    expect(requests().filter(of("bystander"))).toHaveLength(2);
    expect((await stage.product.call(`GET /agent/task/${id}/agents/user/interface`)).needs).toMatchObject([
      { signature },
    ]);
  });

  test("a lock times out, and the unit that waited for it starts", async () => {
    const holder = { id: "holder", locks: ["db"], turns: [afterLanding("waiter", done())] };
    const { id } = await swarm(swarmCast([holder, writer("waiter", { locks: ["db"] })]), {
      swarm: { lock_seconds: 1 },
    });
    const events = await stage.product.events(id);
    expect(JSON.stringify(events)).toContain("holder holds db.");
    expect(events.filter(({ type }) => type === "notice")).toMatchObject([
      { data: { message: "The lock of holder on db timed out." } },
    ]);
  });
});

describe("talk", () => {
  test("two agents that ask each other at once both get their answers", async () => {
    const both = gate();
    let ready = 0;
    const talker = (id, other) => ({
      id,
      turns: [
        async () => {
          if (++ready === 2) both.open();
          await both.opened;
          return calls(send(other, "query", "Your name?"));
        },
        (request) => {
          const asked = /<mail id="(\d+)" from="\w+" type="query"/.exec(newsIn(request));
          if (asked) return calls(send(other, "response", `I am ${id}.`, { reply_to: Number(asked[1]) }));
          return heardIn(request).includes(`I am ${other}.`)
            ? done()
            : calls(call("bash", { command: `sleep 0.2 # ${"x".repeat(turnOf(request))}` }));
        },
      ],
    });
    const { task, report } = await swarm(swarmCast([talker("ann", "bob"), talker("bob", "ann")]));
    expect(task.status).toBe("complete");
    expect((await report()).messages.map(({ type }) => type).sort()).toEqual([
      "query",
      "query",
      "response",
      "response",
    ]);
  });

  test("the senior answers, a finished unit's record answers for it, and an observation reaches those it concerns", async () => {
    const seen = { pattern: "Tabs break it.", approach: "Spaces.", files: ["near.txt"], success: true };
    const asker = {
      id: "asker",
      dependsOn: ["early"],
      turns: [
        calls(call("observe", seen), send("all", "notify", "Starting."), send("senior", "query", "Which way?")),
        calls(send("early", "request", "Rename it."), send("nobody", "notify", "Hello.")),
        done(),
      ],
    };
    const late = (id) => writer(id, { dependsOn: ["gatekeeper"] });
    const units = [writer("early"), asker, writer("gatekeeper", { dependsOn: ["asker"] }), late("near"), late("far")];
    const { requests } = await swarm(swarmCast(units, { senior: [advise("The short way.")] }));
    const [, answered, refused] = requests().filter(of("asker"));
    expect(heardIn(requests().find((request) => agentIn(request) === "senior"))).toContain("Which way?");
    expect(newsIn(answered)).toContain("The short way.");
    expect(newsIn(refused)).toMatch(/Wrote early\..*nobody called "nobody"/s);
    const [near, far] = ["near", "far"].map((id) => heardIn(requests().find(of(id))));
    expect([near, far].map((text) => [text.includes("Tabs break it."), text.includes("Starting.")])).toEqual([
      [true, true],
      [false, true],
    ]);
  });
});

describe("protocols", () => {
  const withProtocol = (yaml) => ({
    repo: temporaryRepository({ ...SUM, ".proofloop/protocols/house.yaml": `name: house\nversion: 1\n${yaml}` }),
  });

  test("a size limit holds for each unit, and a hard one sends it back", async () => {
    const wide = {
      id: "wide",
      turns: [calls(write("w1", "1"), write("w2", "2")), done(), calls(call("bash", { command: "rm w2" })), done()],
    };
    const body = withProtocol("constraints:\n  - { condition: files_modified <= 1, severity: hard }\n");
    const { id, task } = await swarm(swarmCast([wide, writer("narrow")]), body);
    expect(task.result.filesChanged.map(({ path }) => path)).toEqual(["narrow.txt", "w1"]);
    const told = (await stage.product.events(id)).filter(({ type }) => type === "violations");
    expect(told).toMatchObject([{ data: { unit: "wide", violations: [{ severity: "hard" }] } }]);
  });
});
