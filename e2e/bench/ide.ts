import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { commitFiles, git } from "@proofloop/engine/testing/folders.ts";
import type { Locator, Page } from "playwright-core";
import { launchChromium, signIn, WIDE } from "../browser/chromium.ts";
import { bash, call, calls, startAgents, submitWork, turnOf } from "../support/agents.ts";
import { startProduct } from "../support/product.ts";
import type { Stage } from "../support/stage.ts";
import { SUM } from "../support/sum.ts";
import { measureEcho } from "./echo.ts";
import { paintInProofloop, paintOnBarePage } from "./paint.ts";
import { report } from "./report.ts";
import { median } from "./stopwatch.ts";

const EVENTS = 10_000;
const FILES = 500;
const HAND_OFFS = 1000;
const COMMANDS_PER_REPLY = 10;
/** A reply is asked for and recorded. Each of its commands starts, prints, ends and gives its result. */
const EVENTS_PER_REPLY = 2 + 4 * COMMANDS_PER_REPLY;
const LOADS = 5;
const SCROLLS = 60;

/** The time from the start of the navigation to the first frame with the review's button. */
const WHEN_USABLE = `new Promise(function look(resolve) {
  const isUsable = [...document.querySelectorAll("button")].some(({ textContent }) => textContent.startsWith("Approve"));
  requestAnimationFrame(() => (isUsable ? resolve(performance.now()) : look(resolve)));
})`;

const agents = await startAgents();
const product = await startProduct({ ...agents.variables, PROOFLOOP_SANDBOX: "auto" });
const browser = await launchChromium();
const sources = Array.from({ length: FILES }, (_, file) => [`src/part${file % 25}/file${file}.js`, `// ${file}\n`]);
const repo = mkdtempSync(join(tmpdir(), "proofloop-bench-"));
git(repo, "init", "--quiet");
commitFiles(repo, { ...SUM, ...Object.fromEntries(sources) });
const stage: Stage = {
  agents,
  product,
  async play(cast, body) {
    const play = agents.cast(cast);
    return { ...play, repo, id: await product.start({ task: play.task, repo, checks: ["true"], ...body }) };
  },
};

async function atReview(id: string): Promise<string> {
  const { status, error } = await product.settled(id);
  if (status !== "awaiting_review") throw new Error(`The benchmark's task is ${status}. ${error?.message}`);
  return id;
}

async function taskAtReview(replies: number, commandsOf: (reply: number) => string[]): Promise<string> {
  const body = { workflow: "quick", review: true, agent_limits: { executor: 1_000_000 } };
  const { id } = await stage.play(
    {
      executor: [
        (request) =>
          turnOf(request) < replies
            ? {
                text: `Step **${turnOf(request)}**.`,
                ...calls(...commandsOf(turnOf(request)).map((line) => bash(line))),
              }
            : submitWork(),
      ],
    },
    body,
  );
  return atReview(id);
}

async function loopAtReview(): Promise<string> {
  const tools = [{ name: "pass", params: [{ name: "summary", type: "string" }] }];
  const members = [
    { name: "coder", subscribesTo: ["supervisor.pass"], tools },
    { name: "supervisor", subscribesTo: ["coder"], tools },
  ];
  let turns = 0;
  const turn = (): object => {
    const tool = ++turns > HAND_OFFS + 1 ? "sign_off" : "pass";
    const change = turns === 1 ? [bash("echo '// changed' >> sum.js")] : [];
    return calls(...change, call(tool, { summary: `Step **${turns}** leaves \`sum.js\` as it should be.` }));
  };
  const body = { workflow: "loop", review: true, loop: { team: { name: "pair", agents: members } } };
  return atReview((await stage.play({ teammate: [turn] }, body)).id);
}

async function untilUsable(page: Page, id: string): Promise<number> {
  const laps: number[] = [];
  for (let load = 0; load < LOADS; load++) {
    await page.goto("about:blank");
    await page.goto(`${product.url}/tasks/${id}`, { waitUntil: "commit" });
    laps.push(await page.evaluate<number>(WHEN_USABLE));
    await page.waitForTimeout(1000);
  }
  return median(laps);
}

/** The longest gap between two frames while the wheel turns, which no task on the page's thread can exceed. */
async function longestStall(page: Page, list: Locator, step: number): Promise<number> {
  await page.locator(".view-lines").first().waitFor();
  await page.waitForTimeout(1000);
  await list.hover();
  await page.evaluate(`{
    window.stall = 0;
    let last = performance.now();
    const frame = () => { stall = Math.max(stall, performance.now() - last); last = performance.now(); requestAnimationFrame(frame); };
    requestAnimationFrame(frame);
  }`);
  for (let turn = 0; turn < SCROLLS; turn++) {
    await page.mouse.wheel(0, step);
    await page.waitForTimeout(30);
  }
  return page.evaluate("stall");
}

async function monacoKilobytes(page: Page, path: string, shown: string): Promise<number> {
  await page.goto(product.url + path);
  await page.locator(shown).first().waitFor();
  await page.waitForTimeout(1000);
  const entries = `performance.getEntriesByType("resource").filter(({ name }) => name.includes("/vs/"))`;
  return page.evaluate(`${entries}.reduce((sum, entry) => sum + entry.decodedBodySize / 1000, 0)`);
}

try {
  console.log("\nThe IDE in Chromium, on the same machine as its server");
  const change = "echo '// changed' >> sum.js";
  const small = await taskAtReview(1, () => [change]);
  const wide = await taskAtReview(1, () => ["sed -i 's|//|// changed|' src/*/*.js"]);
  const long = await taskAtReview(Math.ceil(EVENTS / EVENTS_PER_REPLY), (reply) =>
    Array.from(
      { length: COMMANDS_PER_REPLY },
      (_, place) => `echo ${reply}.${place}${reply === 0 ? `; ${change}` : ""}`,
    ),
  );
  const loop = await loopAtReview();

  const page = await browser.newPage({ viewport: WIDE });
  await signIn(page, product);
  const transcript = page.getByRole("log");
  const usable: [string, number] = ["a small task", await untilUsable(page, small)];
  const stall: [string, number] = ["a small task", await longestStall(page, transcript, -400)];
  report({
    name: "10,000 events: usable after (ms)",
    figure: await untilUsable(page, long),
    baseline: usable,
    goal: 1500,
  });
  report({
    name: "10,000 events: longest stall in a scroll (ms)",
    figure: await longestStall(page, transcript, -400),
    baseline: stall,
    goal: 100,
  });
  report({
    name: "1,000 hand-offs: usable after (ms)",
    figure: await untilUsable(page, loop),
    baseline: usable,
    goal: 1500,
  });
  report({
    name: "1,000 hand-offs: longest stall in a scroll (ms)",
    figure: await longestStall(page, transcript, -400),
    baseline: stall,
    goal: 100,
  });
  report({
    name: "500 changed files: usable after (ms)",
    figure: await untilUsable(page, wide),
    baseline: usable,
    goal: 1500,
  });
  const files = page.getByRole("region", { name: "Changed files" });
  report({
    name: "500 changed files: longest stall in a scroll (ms)",
    figure: await longestStall(page, files, 200),
    baseline: stall,
    goal: 100,
  });

  let elsewhere = 0;
  for (const path of ["/", "/history", `/tasks/${small}?view=task`])
    elsewhere += await monacoKilobytes(page, path, "main h1");
  const onDiff = await monacoKilobytes(page, `/tasks/${small}`, ".view-lines");
  report({
    name: "Monaco on pages that show no code (kB)",
    figure: elsewhere,
    baseline: ["on a diff", onDiff],
    goal: 0,
  });

  const figure = await paintInProofloop(stage, (id) => page.goto(`${product.url}/tasks/${id}`).then(() => page));
  report({ name: "event to paint, p95 (ms)", figure, baseline: ["bare page", await paintOnBarePage(page)], goal: 100 });
  await page.close();
  const { shell, bareSocket } = await measureEcho(product, small);
  report({
    name: "a key's echo in the terminal, p95 (ms)",
    figure: shell,
    baseline: ["bare socket", bareSocket],
    goal: 50,
  });
} finally {
  await Promise.all([browser.close(), product.stop(), agents.close()]);
  rmSync(repo, { recursive: true });
}
