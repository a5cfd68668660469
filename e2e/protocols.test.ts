import { git, temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import type { ScriptedReply } from "@proofloop/engine/testing/models/index.ts";
import { describe, expect, test } from "vitest";
import { bash, type Cast, calls, heardIn, submitWork, write } from "./support/agents.ts";
import { gate, useStage } from "./support/stage.ts";
import { FIX, FIXED_SUM, SUM } from "./support/sum.ts";

const stage = useStage();

function playUnder(protocol: string, executor: Cast["executor"], body = {}, files = {}) {
  const repo = temporaryRepository({ ...SUM, ".proofloop/protocols/house.yaml": protocol, ...files });
  return stage.play({ executor }, { repo, workflow: "quick", checks: [], ...body });
}

async function dataOf(id: string, type: string) {
  return (await stage.product.events(id)).flatMap((event) => (event.type === type ? [event.data] : []));
}
const firingsOf = async (id: string) =>
  (await dataOf(id, "notice")).flatMap(({ message }) => /the protocol house (.*)\.$/.exec(message)?.[1] ?? []);

describe("constraints", () => {
  test("an inherited hard one sends the work back until it holds, and a soft one only warns", async () => {
    const protocol = `depends_on: tidy
constraints:
  - { name: files, condition: files_modified == 0, severity: soft }
  - { condition: coverage >= 0.5 && tests_passed == 1, severity: hard }
triggers: [{ on: test_failure, action: abort }]`;
    const executor = [
      calls(write("sum.js", `// TODO: overflow\n${FIXED_SUM}`)),
      submitWork(),
      calls(write("sum.js", FIXED_SUM)),
      submitWork(),
    ];
    const play = await playUnder(protocol, executor, { checks: ["node --test --experimental-test-coverage"] });

    expect(await stage.product.settled(play.id)).toMatchObject({ status: "complete" });
    const warning = { protocol: "house", constraint: "files", severity: "soft" };
    const [blocked, passed] = await dataOf(play.id, "verification");
    expect(blocked).toMatchObject({ verdict: "failed", allPassed: true });
    expect(blocked.violations).toMatchObject([{ constraint: "finished", severity: "hard" }, warning]);
    expect(blocked.findings[0].kind).toBe("protocol_blocks");
    expect(passed).toMatchObject({ verdict: "passing", violations: [warning] });
    expect(passed.findings.map(({ kind }) => kind)).toContain("protocol_warns");
    expect(heardIn(play.requests("executor").at(-1))).toContain("requires `todo_count == 0`, but todo_count is 1.");
  });

  test("one that can't be measured delivers nothing, even with no checks and with its folder denied", async () => {
    const protocol = "constraints: [{ condition: coverage > 0, severity: hard }]";
    const play = await playUnder(
      protocol,
      [calls(FIX), submitWork()],
      {},
      { ".proofloop/config.yaml": "deny: .proofloop/" },
    );
    const { error, proof } = await stage.product.settled(play.id);
    expect(error.code).toBe("proof_failed");
    expect(proof.findings[0].message).toContain("coverage could not be measured");
    expect(git(play.repo, "branch", "--list", "proofloop/*")).toBe("");
  });

  test("a file that is not valid stops the task before any model is called", async () => {
    const play = await playUnder("constraints: [{ condition: todos == 0, severity: hard }]", [submitWork()]);
    expect(await stage.product.settled(play.id)).toMatchObject({
      error: { code: "repository_error", message: expect.stringMatching(/house\.yaml.*Unknown variable: todos/) },
    });
    expect(play.requests()).toEqual([]);
  });
});

describe("when a check fails", () => {
  const FAILING = { checks: ["test ! -e broken"] };
  const breaking = [calls(write("broken", "")), submitWork()];

  test("retries come first, notify is told each time, and escalate leaves it to the person", async () => {
    const protocol = `triggers:
  - { on: test_failure, action: escalate }
  - { on: test_failure, action: notify }
  - { on: test_failure, action: retry, times: 1 }`;
    const play = await playUnder(
      protocol,
      [...breaking, submitWork(), calls(bash("rm broken")), submitWork()],
      FAILING,
    );
    expect(await stage.product.settled(play.id)).toMatchObject({ status: "error", error: { code: "proof_failed" } });
    expect(await firingsOf(play.id)).toEqual(["tells you", "has it tried again", "escalates", "tells you"]);

    await stage.product.answer(play.id, "resume");
    expect(await stage.product.settled(play.id)).toMatchObject({ status: "complete" });
  });

  test("abort ends the task at the first failure", async () => {
    const play = await playUnder("triggers: [{ on: test_failure, action: abort }]", breaking, FAILING);
    expect(await stage.product.settled(play.id)).toMatchObject({ error: { code: "protocol_abort" } });
    expect(play.requests("executor")).toHaveLength(2);
  });
});

test("an agent that runs out of time starts afresh, and then the person is asked", async () => {
  const protocol = `triggers:
  - { on: timeout, action: retry, seconds: 1, times: 1 }
  - { on: timeout, action: escalate, seconds: 1 }`;
  const { opened, open } = gate();
  const slow = (): Promise<ScriptedReply> => opened.then(() => submitWork());
  const play = await playUnder(protocol, [slow]);
  const task = await stage.product.settled(play.id);
  open();
  expect(task).toMatchObject({ status: "error", error: { code: "stuck" } });
  expect(await firingsOf(play.id)).toEqual(["has it tried again", "escalates"]);
});

test("a swarm's options are judged before a task exists", async () => {
  const start = (workflow: string) => stage.play({}, { workflow, swarm: { team: "agents: [{ nam: a }]" } });
  await expect(start("quick")).rejects.toThrow(/answered 400.*leave swarm out/);
  await expect(start("swarm")).rejects.toThrow(/answered 400.*has no key nam/);
});
