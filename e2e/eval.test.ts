import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { assetPath } from "@proofloop/engine/assets";
import { commitFiles, git, temporaryFolder } from "@proofloop/engine/testing/folders.ts";
import { expect, onTestFinished, test } from "vitest";
import { bash, calls, heardIn, submitWork, write } from "./support/agents.ts";
import { TOKEN } from "./support/product.ts";
import { gate, useStage } from "./support/stage.ts";
import { NEW_TEST, SUM } from "./support/sum.ts";

const stage = useStage();
const FIXED = "module.exports = (a, b) => a + b; // größer\n";

function start(folder: string, ...more: string[]): { child: ChildProcess; ended: Promise<[number, string, string]> } {
  const args = ["tasks.jsonl", "--out", "out", "--from", ".", "--workflow", "quick", "--check", "node --test", ...more];
  const { url } = stage.product;
  const child = spawn(process.execPath, ["--import", "tsx", "e2e/eval/main.ts", ...args], {
    cwd: assetPath(),
    env: { PATH: process.env.PATH, HOME: folder, INIT_CWD: folder, PROOFLOOP_URL: url, PROOFLOOP_TOKEN: TOKEN },
  });
  onTestFinished(() => void child.kill());
  const code = once(child, "close").then(([exitCode]) => exitCode);
  return { child, ended: Promise.all([code, text(child.stdout), text(child.stderr)]) };
}

function rowsOf(folder: string, name: string) {
  const lines = readFileSync(join(folder, "out", name), "utf8").trimEnd();
  return lines.split("\n").map((line) => JSON.parse(line));
}

test("an interrupted evaluation goes on without paying twice, shows no answer, and leaves upstream alone", async () => {
  const folder = temporaryFolder();
  const upstream = join(folder, "acme/sum");
  git(folder, "init", "--quiet", upstream);
  const base = commitFiles(upstream, SUM, "The base");
  commitFiles(upstream, { "sum.js": "module.exports = (a, b) => b + a; // SPOILER\n" }, "SPOILER");
  git(upstream, "tag", "SPOILER");
  const refs = git(upstream, "for-each-ref");

  const [asked, interrupted] = [gate(), gate()];
  const look = bash("git log --all; git remote -v; git cat-file --batch-all-objects --batch | tr -cd '[:print:]'");
  async function lookThenFix() {
    asked.open();
    await interrupted.opened;
    return calls(look, write("sum.js", FIXED), NEW_TEST);
  }
  const solved = stage.agents.cast({ executor: [lookThenFix, submitWork()] });
  const stuck = stage.agents.cast({ executor: [{ text: "No idea." }] });
  const answers = { patch: "SPOILER", test_patch: "SPOILER", hints_text: "SPOILER", FAIL_TO_PASS: '["SPOILER"]' };
  const lineOf = (instance_id: string, problem_statement: string) =>
    `${JSON.stringify({ instance_id, repo: "acme/sum", base_commit: base, problem_statement, ...answers })}\n`;
  writeFileSync(join(folder, "tasks.jsonl"), lineOf("acme__sum-1", solved.task));

  const first = start(folder);
  await Promise.race([asked.opened, first.ended]);
  first.child.kill("SIGINT");
  expect(await first.ended).toEqual([130, "", expect.stringContaining("Repeat the command")]);
  interrupted.open();

  // As if the server's answer had been lost too. Meanwhile the file has grown.
  const ledger = join(folder, "out/run.json");
  writeFileSync(ledger, JSON.stringify({ ...JSON.parse(readFileSync(ledger, "utf8")), batches: [] }));
  writeFileSync(join(folder, "tasks.jsonl"), lineOf("acme__sum-2", stuck.task) + lineOf("acme__sum-1", solved.task));
  const [code, printed, notes] = await start(folder).ended;
  expect(code, notes).toBe(0);

  const [model_name_or_path, results] = [
    expect.stringMatching(/^proofloop\/anthropic\//),
    rowsOf(folder, "results.jsonl"),
  ];
  const predictions = rowsOf(folder, "predictions.jsonl");
  expect(predictions).toEqual([
    { instance_id: "acme__sum-2", model_name_or_path, model_patch: "" },
    { instance_id: "acme__sum-1", model_name_or_path, model_patch: expect.any(String) },
  ]);
  expect(results).toMatchObject([
    { status: "error", verdict: null, error: { code: "stuck" } },
    { status: "complete", verdict: "proven", error: null },
  ]);
  expect(results[1].cost).toBeGreaterThan(0);
  expect(JSON.parse(printed)).toMatchObject({
    instances: 2,
    patches: 1,
    verdicts: { proven: 1, none: 1 },
    tokens: results[0].tokens + results[1].tokens,
    cost: results[0].cost + results[1].cost,
  });

  expect(solved.requests("executor")).toHaveLength(2);
  expect(solved.requests("executor").map(heardIn).at(-1)).toContain("The base");
  expect(JSON.stringify(stage.agents.requests)).not.toContain("SPOILER");
  expect(git(upstream, "for-each-ref")).toBe(refs);

  git(upstream, "checkout", "--quiet", base);
  writeFileSync(join(folder, "prediction.diff"), predictions[1].model_patch);
  git(upstream, "apply", join(folder, "prediction.diff"));
  expect(readFileSync(join(upstream, "sum.js"), "utf8")).toBe(FIXED);

  expect(await start(folder, "--max-cost", "1").ended).toEqual([
    2,
    "",
    expect.stringContaining("Repeat those options"),
  ]);
});
