import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import { temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { hasBubblewrap } from "@proofloop/engine/testing/sandboxes.ts";
import { expect, onTestFinished, test } from "vitest";
import { bash, calls, heardIn, KEY, startAgents, submitWork } from "./support/agents.ts";
import { filesHolding } from "./support/files.ts";
import { descendantsOf } from "./support/processes.ts";
import { startProduct } from "./support/product.ts";
import { gate } from "./support/stage.ts";
import { CHECKS, FIX_WITH_TEST, SUM } from "./support/sum.ts";

const WRONG_KEY = "sk-ant-made-up-and-wrong-0000000";
const QUICK = { workflow: "quick", checks: [] };

/** A server that knows the stand-in's URL and, unless `variables` give one, no key. */
async function setUp(variables = {}) {
  const agents = await startAgents();
  onTestFinished(agents.close);
  const product = await startProduct({ PROOFLOOP_ANTHROPIC_URL: agents.url, ...variables });
  onTestFinished(product.stop);
  return { agents, product };
}

const saveKey = (product, key) =>
  product.request("/trpc/connectProvider", { provider: "anthropic", key }, { "content-type": "application/json" });

async function allThatIsServed(product, id) {
  const paths = [`/agent/status/${id}`, `/agent/task/${id}/events`, `/agent/task/${id}/patch`, "/agent/tasks"];
  const texts = [...paths, "/trpc/overview"].map(async (path) => (await product.request(path)).text());
  return (await Promise.all(texts)).join("\n");
}

test.each(["body", "form", "environment"])("a key from the %s is in no file, log, event or process", async (from) => {
  const { agents, product } = await setUp({
    PROOFLOOP_SANDBOX: hasBubblewrap ? "bubblewrap" : "none",
    PROOFLOOP_ANTHROPIC_KEY: from === "environment" ? KEY : undefined,
  });
  if (from === "form") expect((await saveKey(product, KEY)).status).toBe(200);
  const looked = gate();
  const repo = temporaryRepository(SUM);
  // The person has pasted the key into the task too, and the provider quotes it in an error.
  const failures = [{ httpError: { status: 500, message: `No capacity for ${KEY}`, retryAfter: 0 } }];
  const { task, requests } = agents.cast(
    {
      executor: [
        () => failures.shift() ?? FIX_WITH_TEST,
        calls(bash("env; git config --list; sleep 600 &")),
        { ...submitWork(), hold: looked.opened },
      ],
    },
    `Find me in the files, with ${KEY}`,
  );
  const anthropic_key = from === "body" ? KEY : undefined;
  const id = await product.start({ task, repo, workflow: "quick", checks: CHECKS, anthropic_key });

  await expect.poll(() => requests().length).toBe(4);
  const processes = execFileSync("ps", ["eww", "-p", descendantsOf(product.pid()).join(",")], { encoding: "utf8" });
  expect(processes).toMatch(/sleep 600.*PATH=/);
  expect(processes).not.toContain(KEY);
  expect(filesHolding(dirname(product.home), KEY)).toEqual([]);
  looked.open();

  expect(await product.settled(id)).toMatchObject({ status: "complete", proof: { verdict: "proven" } });
  expect(heardIn(requests().at(-1))).toContain("CI=true");
  expect(requests().filter(({ raw }) => raw.includes(KEY))).toEqual([]);
  expect(await allThatIsServed(product, id)).not.toContain(KEY);
  await product.kill("SIGTERM");
  expect(product.output()).not.toContain(KEY);
  expect(filesHolding(product.home, "Find me in the files")).not.toEqual([]);
  expect([...filesHolding(dirname(product.home), KEY), ...filesHolding(repo, KEY)]).toEqual([]);
});

test("a wrong key is named without being shown, and the right one lets the task go on", async () => {
  const { agents, product } = await setUp();
  const refused = await saveKey(product, WRONG_KEY);
  expect([refused.status, await refused.text()]).toEqual([400, expect.not.stringContaining(WRONG_KEY)]);

  const id = await product.start({ task: agents.cast({}).task, anthropic_key: WRONG_KEY, ...QUICK });
  expect((await product.settled(id)).error).toMatchObject({
    code: "provider_error",
    recoverable: true,
    message: expect.stringMatching(/key/),
  });
  await product.answer(id, "resume", { anthropic_key: KEY });
  expect(await product.settled(id)).toMatchObject({ status: "complete" });
  expect(await allThatIsServed(product, id)).not.toContain(WRONG_KEY);
  expect(filesHolding(product.home, WRONG_KEY)).toEqual([]);
});

test("a task's own key outlives a wait, and once lost is never replaced by the server's", async () => {
  const { agents, product } = await setUp({ PROOFLOOP_ANTHROPIC_KEY: WRONG_KEY });
  const start = () => product.start({ task: agents.cast({}).task, anthropic_key: KEY, checks: [] });
  const [kept, lost] = [await start(), await start()];
  await Promise.all([kept, lost].map(product.settled));
  await product.answer(kept, "approve");
  expect(await product.settled(kept)).toMatchObject({ status: "complete" });

  await product.kill("SIGTERM");
  await product.revive();
  await product.answer(lost, "approve");
  expect(await product.settled(lost)).toMatchObject({ status: "awaiting_input", waiting: { kind: "key" } });
  expect((await product.request(`/agent/task/${lost}/approve`, {})).status).toBe(409);
  await product.answer(lost, "resume");
  expect(await product.settled(lost)).toMatchObject({ waiting: { kind: "key" } });

  await product.answer(lost, "resume", { anthropic_key: KEY });
  expect(await product.settled(lost)).toMatchObject({ status: "complete" });
  expect(agents.rejections).toEqual([]);
});

test("the shell's own key is never used, and a saved key serves until the secret changes", async () => {
  const { agents, product } = await setUp({ ANTHROPIC_API_KEY: KEY, ANTHROPIC_AUTH_TOKEN: KEY });
  const start = () => product.start({ task: agents.cast({}).task, ...QUICK });
  const id = await start();
  expect(await product.settled(id)).toMatchObject({ waiting: { kind: "key" } });
  expect(agents.requests).toEqual([]);

  await saveKey(product, KEY);
  await product.kill("SIGKILL");
  await product.revive();
  await product.answer(id, "resume");
  expect(await product.settled(id)).toMatchObject({ status: "complete" });

  await product.kill("SIGTERM");
  await product.revive({ PROOFLOOP_SECRET: "another secret, of thirty-two characters" });
  expect(await product.settled(await start())).toMatchObject({ waiting: { kind: "key" } });
});
