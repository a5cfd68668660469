import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { git, temporaryFolder, temporaryRepository, writeFiles } from "@proofloop/engine/testing/folders.ts";
import { freePort } from "@proofloop/engine/testing/services.ts";
import { expect, test } from "vitest";
import { calls, KEY, submitWork, write } from "./support/agents.ts";
import { runCommand, startCommand } from "./support/command.ts";
import { TOKEN } from "./support/product.ts";
import { gate, useStage } from "./support/stage.ts";
import { FIX, FIXED_SUM, SUM } from "./support/sum.ts";

const stage = useStage();
const quick = { workflow: "quick", checks: [] };
const server = () => ({ PROOFLOOP_URL: stage.product.url, PROOFLOOP_TOKEN: TOKEN });
const batchCount = async () => (await stage.product.call("GET /batches")).batches.length;

function fileOf(tasks, folder = temporaryFolder()) {
  writeFiles(folder, { "tasks.jsonl": tasks.map((task) => JSON.stringify(task)).join("\n") });
  return join(folder, "tasks.jsonl");
}

test("a file's tasks are followed through a restart of the server, and their results are written", async () => {
  const [repo, folder, restarted] = [temporaryRepository(SUM), temporaryFolder(), gate()];
  const first = stage.agents.cast({ executor: [calls(FIX), () => restarted.opened.then(() => submitWork())] });
  const second = stage.agents.cast({ executor: [calls(write("notes.md", "Adds.\n")), submitWork()] });
  const tasks = [
    { ...quick, task: first.task, ref: "fix", repo: relative(folder, repo) },
    { ...quick, task: second.task, ref: "notes", after: "fix" },
  ];
  // With neither variable, it finds the server by PORT and the token in the data folder.
  writeFiles(folder, { token: `${TOKEN}\n` });
  const local = { PORT: new URL(stage.product.url).port, PROOFLOOP_HOME: folder };
  const output = join(folder, "results.csv");
  const command = startCommand(["batch", fileOf(tasks, folder), "--output", output, "--json"], local);

  await expect.poll(command.stderr).toContain("Queued 2 tasks");
  await stage.product.kill("SIGKILL");
  await expect.poll(command.stderr).toContain("The server is away");
  restarted.open();
  await stage.product.revive();

  const { code, stdout, stderr } = await command.ended;
  expect(code, stderr).toBe(0);
  const { branch } = JSON.parse(stdout).tasks[1].result;
  expect(git(repo, "show", `${branch}:sum.js`, `${branch}:notes.md`)).toBe(`${FIXED_SUM}Adds.`);
  expect(stderr).toContain(`"notes": unchecked, ${branch}\n`);
  expect(readFileSync(output, "utf8").split("\r\n")[2]).toContain(`complete,unchecked,${branch}`);
});

test("a task that waits gives 3, a key finds its batch again, and a failure gives 1", async () => {
  const { task } = stage.agents.cast({}, "Plan \x1b[2J\x9b2J it");
  const args = ["batch", fileOf([{ task, mode: "plan" }]), "--idempotency-key", "tonight"];
  const waiting = await runCommand(args, server());
  expect(waiting).toMatchObject({ code: 3, stderr: expect.stringContaining("waits for you (plan)") });
  expect(waiting.stderr).not.toMatch(/[^\P{Cc}\n]/u);

  const again = await runCommand([...args, "--detach"], server());
  expect(again.stdout).toMatch(/^[0-9a-f-]{36}\n$/);
  expect(waiting.stderr).toContain(`/batches/${again.stdout}`);

  const mixed = fileOf([
    { task, mode: "plan" },
    { task, budget_limit: 1 },
  ]);
  const failed = await runCommand(["batch", mixed], server());
  expect(failed).toMatchObject({ code: 1, stdout: expect.stringContaining("1 failed, 1 waiting") });
});

test("bad input gives 2 and starts nothing, and neither does a dry run", async () => {
  const before = await batchCount();
  const good = fileOf([{ task: "Fix it", anthropic_key: KEY }]);
  const [dry, ...refused] = await Promise.all([
    runCommand(["batch", good, "--dry-run", "--concurrency", "3"], server()),
    runCommand(["batch", fileOf([{ task: "Fix it" }, { task: "Then this", after: "nothing" }])], server()),
    runCommand(["batch", good, "--output", good], server()),
    runCommand(["batch", good], { ...server(), PROOFLOOP_TOKEN: "wrong" }),
    runCommand(["batch", good], { ...server(), PROOFLOOP_URL: `http://127.0.0.1:${await freePort()}` }),
  ]);
  expect(refused.map(({ code, stderr }) => [code, stderr])).toEqual(
    ['line 2: after names "nothing"', "it is the file of tasks", "refused the token", "does not answer at"].map(
      (said) => [2, expect.stringContaining(said)],
    ),
  );
  expect(JSON.parse(dry.stdout)).toMatchObject({ concurrency: 3, tasks: [{ task: "Fix it" }] });
  expect(dry.stdout).not.toContain(KEY);
  expect(await batchCount()).toBe(before);
});
