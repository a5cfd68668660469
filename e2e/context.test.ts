import { temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { expect, test } from "vitest";
import { call, calls, heardIn, submitPlan, submitWork, turnOf, write } from "./support/agents.ts";
import { useStage } from "./support/stage.ts";

const stage = useStage();
const NO_CHECKS = { checks: [] };
const QUICK = { ...NO_CHECKS, workflow: "quick" };
// biome-ignore lint/suspicious/noTemplateCurlyInString: rules quote other template languages
const RULE = "Use `@types/node`, ${{ matrix.os }} and {% if x %} as they are.";

const numbered = (count, name) =>
  Array.from({ length: count }, (_, line) => `const ${name}${line + 1} = "${"x".repeat(20)}";\n`).join("");
const read = (path, offset = undefined) => call("read", { path, offset });
const tokensIn = (text) => text.length / 4;

test("each agent starts from the rules, the likely files and what those before it found", async () => {
  const repo = temporaryRepository({
    "AGENTS.md": RULE,
    "invoice/rounding.js": "function roundInvoiceTotal() {}\n",
    "sum.js": "module.exports = 'the planned file';\n",
    "web/AGENTS.md": "Pages are plain HTML.",
    "web/page.html": "<p>Hello</p>\n",
  });
  const play = stage.agents.cast(
    {
      planner: [calls(read("web/page.html")), calls(read("web/page.html", 1)), submitPlan()],
      executor: [calls(write("sum.js", "1\n")), submitWork()],
    },
    "roundInvoiceTotal drops a cent",
  );
  const id = await stage.product.start({ task: play.task, repo, mode: "execute", ...NO_CHECKS });
  expect((await stage.product.settled(id)).status).toBe("complete");

  const planner = play.requests("planner").map(heardIn);
  expect(planner[0]).toContain("function roundInvoiceTotal() {}");
  expect(planner[0]).not.toContain("Pages are plain HTML.");
  expect(planner[2].split("Pages are plain HTML.")).toHaveLength(2);
  const executor = heardIn(play.requests("executor")[0]);
  expect(executor).toContain("the planned file");
  expect(executor).toContain("The planner has been through: web/page.html");
  for (const role of ["planner", "executor", "reviewer", "verifier"])
    expect(heardIn(play.requests(role)[0])).toContain(RULE);
});

test("the executor's fixed prompt and tools take 2,500 tokens at most, and each request extends the last", async () => {
  const repo = temporaryRepository({ "long.js": numbered(2000, "a") });
  const turn = (request) =>
    turnOf(request) === 5
      ? submitWork()
      : calls(call("read", { path: "long.js", offset: 1 + turnOf(request) * 50, limit: 50 }));
  const { id, requests } = await stage.play({ executor: [turn] }, { ...QUICK, repo });
  expect((await stage.product.settled(id)).status).toBe("complete");

  const bodies = requests().map(({ raw }) => JSON.parse(raw));
  expect(bodies).toHaveLength(6);
  expect(tokensIn(bodies[0].system[0].text + JSON.stringify(bodies[0].tools))).toBeLessThanOrEqual(2500);
  const prompts = bodies.map(({ system, tools, messages }) =>
    JSON.stringify([tools, system, messages], (key, value) => (key === "cache_control" ? undefined : value)).slice(
      0,
      -2,
    ),
  );
  expect(prompts.slice(1).filter((prompt, place) => !prompt.startsWith(prompts[place]))).toEqual([]);
});

test("a provider that finds any long request too long, a summary too, gets one that fits with all that binds the agent", async () => {
  const repo = temporaryRepository({ "AGENTS.md": RULE, "long.js": numbered(2000, "a") });
  let reads = 0;
  const tooLong = { httpError: { status: 400, message: "prompt is too long" } };
  const executor = ({ raw }) => {
    if (raw.length > 60_000) return tooLong;
    if (++reads === 1) return calls(call("ask", { question: "Which way?" }));
    return reads < 12 ? calls(call("read", { path: "long.js", offset: reads * 100, limit: 300 })) : submitWork();
  };
  const play = await stage.play(
    {
      planner: [submitPlan("The whole plan.")],
      executor: [executor],
      summariser: [({ raw }) => (raw.length > 9000 ? tooLong : { text: "Read a lot." })],
    },
    { ...NO_CHECKS, repo },
  );
  await stage.product.settled(play.id);
  await stage.product.answer(play.id, "message", { text: "Keep <this> & that.", files: ["AGENTS.md"] });
  expect((await stage.product.settled(play.id)).status).toBe("complete");

  const [first] = play.requests("executor").at(-1).messages;
  for (const words of [play.task, "The whole plan.", RULE, "Keep <this> & that.", "Read a lot."])
    expect(first.text).toContain(words);
  expect(play.requests("summariser").some(({ raw }) => raw.length > 9000)).toBe(true);
});

test("an agent goes on from a shortened transcript when no summary can be had", async () => {
  let hasRefused = false;
  const refuseOnce = () => {
    if (hasRefused) return submitWork();
    hasRefused = true;
    return { httpError: { status: 400, message: "prompt is too long: 40000 tokens > 30000 maximum" } };
  };
  const large = calls(...[1, 2, 3, 4].map((part) => read("long.js", part * 1000)));
  const { id, requests } = await stage.play(
    {
      executor: [() => (hasRefused ? submitWork() : calls(write("note.txt", "A fact.\n"))), large, refuseOnce],
      summariser: [{ refusal: true }],
    },
    { ...QUICK, repo: temporaryRepository({ "long.js": numbered(5000, "a") }) },
  );
  expect(await stage.product.settled(id)).toMatchObject({ result: { filesChanged: [{ path: "note.txt" }] } });
  expect(heardIn(requests("executor").at(-1))).toMatch(/<summary>\n\[call\] write \{"path":"note.txt"/);
});

test("a task that is too long by itself stops with the reason, and not after many tries", async () => {
  const tooLong = { httpError: { status: 400, message: "prompt is too long" } };
  const { id, requests } = await stage.play({ executor: [tooLong] }, QUICK);
  expect((await stage.product.settled(id)).error).toMatchObject({
    code: "provider_error",
    recoverable: true,
    message: expect.stringContaining("a model that has a larger window"),
  });
  expect(requests().length).toBeLessThan(10);
});
