// Replays commits of a local repository as tasks, from the browser. See "On real repositories" in docs/proof.md.
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { isAtRest, type ProofRun, type Task } from "@proofloop/engine/protocol";
import { git } from "@proofloop/engine/testing/folders.ts";
import type { Page } from "playwright-core";
import { launchChromium, signIn, WIDE } from "../browser/chromium.ts";
import { button, region, submitTask } from "../browser/page.ts";
import { type Agents, startAgents } from "../support/agents.ts";
import { type Product, startProduct } from "../support/product.ts";
import { checkoutState } from "../support/stage.ts";
import { type Commit, castOf } from "./cast.ts";

const USAGE = "Usage: npm run replay -- REPOSITORY COMMIT... [--screenshots FOLDER]";
const POLL_MS = 1000;
const DIFF_DELAY_MS = 5000;
const PAGE_TIMEOUT_MS = 120_000;

/** What the setup needs to reach this machine's package registries. */
const NETWORK_VARIABLE =
  /^((https?|no)_proxy|npm_config_registry|NODE_EXTRA_CA_CERTS|SSL_CERT_FILE|PIP_INDEX_URL|GOPROXY)$/i;

interface Rig {
  product: Product;
  agents: Agents;
  page: Page;
  screenshots: string | undefined;
}

function commitOf(repo: string, revision: string): Commit {
  const shown = git(repo, "log", "-1", "--format=%H%n%P%n%s", "--end-of-options", revision, "--");
  const [id = "", parent = "", subject = ""] = shown.split("\n");
  if (!/^\w+$/.test(parent)) throw new Error(`${revision} must have exactly one parent. Pick another commit.`);
  return { repo, id, parent, subject };
}

/** The checks take minutes and need the processor, so this asks less often than the tests' client. */
async function settled(product: Product, id: string): Promise<Task> {
  for (; ; await setTimeout(POLL_MS)) {
    const task = await product.task(id);
    if (isAtRest(task.status)) return task;
  }
}

/** Clicks an approval, and gives the task when it next ends or waits. */
async function approve({ page, product }: Rig, id: string, name: string): Promise<Task> {
  await button(page, name).click();
  await button(page, name).waitFor({ state: "detached" });
  return settled(product, id);
}

async function perform(rig: Rig, commit: Commit): Promise<Task> {
  const { page, product, agents, screenshots } = rig;
  const play = agents.cast(castOf(commit), commit.subject);
  await signIn(page, product);
  await submitTask(page, { task: play.task, repo: commit.repo, branch: commit.parent });
  await page.waitForURL("**/tasks/*");
  const id = new URL(page.url()).pathname.replace("/tasks/", "");

  let task = await settled(product, id);
  if (task.waiting?.kind === "plan") task = await approve(rig, id, "Approve plan");
  if (task.proof) {
    const verdict = page.getByRole("heading", { name: task.proof.verdict });
    await region(page, "Proof").filter({ has: verdict }).waitFor();
  }
  if (screenshots) {
    // Monaco marks the changed lines a moment after it shows the file.
    await setTimeout(DIFF_DELAY_MS);
    await page.screenshot({ path: join(screenshots, `${commit.id.slice(0, 7)}.png`) });
  }
  return task.waiting?.kind === "review" ? approve(rig, id, "Approve and deliver") : task;
}

function describeRun({ name, checks }: ProofRun): string[] {
  return checks.map(({ command, passed, tests }) => {
    const counts = tests ? `: ${tests.passed} passed, ${tests.failed} failed, ${tests.skipped} skipped` : "";
    return `${name}  ${command} ${passed ? "passes" : "fails"}${counts}`;
  });
}

/** Whether the product did its part. That holds for a refused change too, since any verdict may be the right one. */
async function replay(rig: Rig, commit: Commit): Promise<boolean> {
  const { repo, id } = commit;
  const before = checkoutState(repo);
  const { proof, result, error } = await perform(rig, commit);
  const isUntouched = isDeepStrictEqual(checkoutState(repo), before);
  const branch = result?.branch;
  const isEqual =
    Boolean(branch) && git(repo, "rev-parse", `${branch}^{tree}`) === git(repo, "rev-parse", `${id}^{tree}`);
  const refusals = rig.agents.rejections.splice(0);
  const lines = [
    `verdict: ${proof?.verdict ?? "none"}`,
    ...(proof?.findings ?? []).map(({ kind, message, tests }) => `${kind}: ${message} ${tests.join("; ")}`),
    ...(proof?.runs ?? []).flatMap(describeRun),
    branch ? `branch: ${branch}, whose tree ${isEqual ? "equals" : "DIFFERS FROM"} the commit's` : "branch: none",
    ...(error ? [`error: ${error.code}: ${error.message}`] : []),
    `checkout: ${isUntouched ? "untouched" : "CHANGED"}`,
    ...refusals.map((refusal) => `REFUSED by the stand-in: ${JSON.stringify(refusal)}`),
  ];
  console.log([`${id.slice(0, 7)} ${commit.subject}`, ...lines].join("\n  "));
  return isUntouched && refusals.length === 0 && (isEqual || error?.code === "proof_failed");
}

async function main(): Promise<boolean> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { screenshots: { type: "string" } },
  });
  const [repo, ...revisions] = positionals;
  if (!repo || revisions.length === 0) throw new Error(USAGE);
  const commits = revisions.map((revision) => commitOf(resolve(repo), revision));

  const closers: (() => Promise<void>)[] = [];
  try {
    const agents = await startAgents();
    closers.unshift(() => agents.close());
    const product = await startProduct({
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => NETWORK_VARIABLE.test(name))),
      ...agents.variables,
      RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup"),
      PROOFLOOP_SANDBOX: "bubblewrap",
    });
    closers.unshift(() => product.stop());
    const browser = await launchChromium();
    closers.unshift(() => browser.close());
    const page = await browser.newPage({ viewport: WIDE, reducedMotion: "reduce" });
    page.setDefaultTimeout(PAGE_TIMEOUT_MS);

    const outcomes: boolean[] = [];
    for (const commit of commits)
      outcomes.push(await replay({ product, agents, page, screenshots: values.screenshots }, commit));
    return outcomes.every(Boolean);
  } finally {
    for (const close of closers) await close();
  }
}

try {
  process.exitCode = (await main()) ? 0 : 1;
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 2;
}
