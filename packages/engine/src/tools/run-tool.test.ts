import { expect, test } from "vitest";
import { Problem } from "../protocol/index.ts";
import { errorWith, testAgent } from "./test-agent.ts";

test("a call that can't be understood says what to send", async () => {
  const agent = await testAgent();
  const cutOff = await agent.call("write", '{"path": "a", "content": "hal');
  expect(cutOff).toMatchObject(errorWith("not valid JSON", "fields: path, content."));
  expect(await agent.call("read", "")).toMatchObject(errorWith("- path:", "offset (optional)"));
  expect(await agent.call("read", "[1]")).toMatchObject(errorWith("expected object"));
  expect(await agent.call("read", { path: "a", limit: "many" })).toMatchObject(errorWith("- limit:"));
  expect(await agent.call("edit", { path: "a", old_string: "a", new_string: null })).toMatchObject(
    errorWith("- new_string:"),
  );
  expect(await agent.call("submit_plan", { summary: "" })).toMatchObject(errorWith("- steps:"));
  expect(await agent.call("submit_review", { issues: [{}] })).toMatchObject(
    errorWith("- approved:", "- issues.0.path:"),
  );
  for (const name of ["grep", "constructor", "bash"]) {
    expect(await agent.call(name, {}, { offered: ["read", "list"] })).toMatchObject(
      errorWith(`"${name}"`, "read, list"),
    );
  }
  expect((await agent.call("list", {})).text).toContain("is empty");
});

test("slips that have one meaning are accepted, and text is never reinterpreted", async () => {
  const agent = await testAgent({ a: "1\n1\n" });
  await agent.call("edit", { path: "a", old_string: "1", new_string: "null", replace_all: "True", invented: 1 });
  expect((await agent.call("read", { path: "a", offset: "2", limit: null })).text).toBe("2\tnull");
  expect((await agent.call("read", JSON.stringify('{"path": "a", "offset": 2}'))).text).toBe("2\tnull");

  const steps = JSON.stringify([{ title: "[]", risk: "Low", dependsOn: null }]);
  expect(await agent.outcome("submit_plan", { summary: "s", steps })).toEqual({
    result: { text: "Received.", isError: false },
    submission: {
      tool: "submit_plan",
      input: { summary: "s", steps: [{ title: "[]", risk: "low", files: [] }], risks: [] },
    },
  });
});

test("each submit tool hands on its input", async () => {
  const agent = await testAgent();
  const inputs = {
    submit_work: { summary: "s", claims: ["c"] },
    submit_review: { approved: false, issues: [{ path: "a", message: "m", line: 1 }], suggestions: [] },
    submit_verdict: { claims: [{ claim: "c", verified: true, evidence: "e" }] },
  };
  for (const [tool, input] of Object.entries(inputs)) {
    expect(await agent.outcome(tool, input)).toMatchObject({ submission: { tool, input } });
  }
});

test("ask waits, then gives the answer, which is bounded and storable like any result", async () => {
  const agent = await testAgent();
  const question = "Tabs or spaces?";
  const answered = async (text: string) =>
    (await agent.call("ask", { question }, { answer: { approved: true, text } })).text;
  expect(await agent.outcome("ask", { question })).toEqual({ wait: { kind: "question", question } });
  expect(await answered("{{ tabs }} 😀\0\uD800")).toBe("The person answered:\n{{ tabs }} 😀\uFFFD\uFFFD");
  expect(await answered(" ")).toContain("no answer");
  const long = await answered(`${"x".repeat(200_000)}end`);
  expect(long).toMatch(/bytes cut.*end$/s);
  expect(long.length).toBeLessThan(51_000);
});

test("only an abort or a Problem rejects", async () => {
  const agent = await testAgent();
  const failing = (error: Error) => ({ sandbox: () => Promise.reject(error) });
  expect(await agent.call("list", {}, failing(new Error("Broken pipe")))).toMatchObject(errorWith("Broken pipe"));
  const problem = new Problem("sandbox_unavailable", "No sandbox.");
  await expect(agent.call("list", {}, failing(problem))).rejects.toBe(problem);
  await expect(agent.call("list", {}, { signal: AbortSignal.abort() })).rejects.toThrow(/abort/);
});

test("outside a swarm, a plan's step may hold anything under the names of a unit's fields", async () => {
  const { outcome } = await testAgent();
  const step = { title: "Fix it", files: [], risk: "low" };
  const plan = { summary: "", steps: [{ ...step, checks: "npm test", agent: "" }], risks: [] };
  expect((await outcome("submit_plan", plan)).submission.input.steps).toEqual([step]);
  expect((await outcome("submit_plan", plan, { isSwarm: true })).result.isError).toBe(true);
});
