// Stores what this build would leave behind, for e2e/stored.test.ts to open with every later one.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { assetPath } from "@proofloop/engine/assets";
import { hasEnded, isAtRest } from "@proofloop/engine/protocol";
import { commitFiles, git } from "@proofloop/engine/testing/folders.ts";
import { postgresTool, startPostgres } from "@proofloop/engine/testing/services.ts";
import { z } from "zod";
import { type Agents, KEY, startAgents } from "../support/agents.ts";
import { openProject } from "../support/autopilot.ts";
import { type Product, startProduct } from "../support/product.ts";
import { SUM } from "../support/sum.ts";
import { addMember } from "../support/users.ts";
import { pack } from "./archive.ts";
import { CHECKS, castAll, REPO, settingsFor, TASKS } from "./scene.ts";

const BatchStarted = z.object({ id: z.string(), taskIds: z.array(z.string()) });
const AT_WORK = ["planning", "executing", "verifying"];

async function startTasks(product: Product, agents: Agents): Promise<Record<string, string>> {
  let stalled = 0;
  const texts = castAll(agents, () => new Promise(() => stalled++));
  const ids: Record<string, string> = {};
  for (const [name, { status, body }] of Object.entries(TASKS)) {
    const stalls = stalled + Number(AT_WORK.includes(status));
    const id = await product.start({ task: texts[name], name, repo: REPO, mode: "execute", checks: CHECKS, ...body });
    if (status === "cancelled") await product.settled(id).then(() => product.answer(id, "cancel"));
    while (stalled < stalls || (await product.task(id)).status !== status) await setTimeout(100);
    console.log(`${name}: ${status}`);
    ids[name] = id;
  }
  return ids;
}

/** Gives what the server answers about all of it, which a later one must answer too. */
async function fill(product: Product, agents: Agents): Promise<object> {
  await product.call("POST /keys", { provider: "anthropic", key: KEY });
  await product.call("POST /memory", { repo: REPO, text: "Sums are of whole numbers." });
  const member = await addMember(product, "member@example.invalid");
  const project = await openProject(product, { repo: REPO, autopilot: false });
  await project.add({ title: "Subtract too", checks: ["true"] });
  const tasks = [{ task: agents.cast({}).task, workflow: "quick" }];
  const batch = BatchStarted.parse(await product.call("POST /batches", { tasks }));
  await Promise.all(batch.taskIds.map(product.settled));
  const ids = await startTasks(product, agents);

  const states = await Promise.all(Object.values(ids).map(product.task));
  const resting = states.filter(({ status }) => isAtRest(status)).map(({ id }) => `/agent/status/${id}`);
  const answers: Record<string, unknown> = {};
  for (const path of ["/memory", `/projects/${project.id}/log`, `/batches/${batch.id}`, ...resting]) {
    answers[path] = await (await product.request(path)).json();
  }
  const events: Record<string, unknown> = {};
  for (const { id, status } of states) if (hasEnded(status)) events[id] = await product.events(id);
  return { ids, memberToken: member.token, answers, events };
}

async function dump(folder: string): Promise<void> {
  const postgres = await startPostgres();
  try {
    const env = { PROOFLOOP_HOME: join(folder, "data"), PROOFLOOP_DATABASE_URL: postgres.url, HOME: folder };
    execFileSync(process.execPath, [assetPath("dist", "cli.js"), "move-to-postgres"], { env });
    postgresTool("pg_dump", "--format=custom", "--compress=0", "--file", join(folder, "team.dump"), postgres.url);
  } finally {
    await postgres.stop();
  }
}

const name = process.argv[2] ?? "";
const archive = assetPath("e2e", "stored", `${name}.br`);
if (!/^[\w.-]+$/.test(name) || existsSync(archive)) {
  const taken = readdirSync(assetPath("e2e", "stored")).filter((file) => file.endsWith(".br"));
  throw new Error(`Name it after its last migration, as in "npm run store -- 0007". There are: ${taken.join(", ")}`);
}

const folder = mkdtempSync(join(tmpdir(), "proofloop-stored-"));
const repo = join(folder, "sum.git");
mkdirSync(repo);
git(repo, "init", "--quiet", "--initial-branch", "main", "--template=");
commitFiles(repo, SUM);
const agents = await startAgents();
const places = Object.values(TASKS).filter(({ status }) => AT_WORK.includes(status)).length;
const product = await startProduct({ ...settingsFor(folder, agents), PROOFLOOP_CONCURRENCY: String(places) });
try {
  writeFileSync(join(folder, "record.json"), JSON.stringify(await fill(product, agents)));
  await product.kill("SIGTERM");
  await dump(folder);
  for (const name of readdirSync(folder)) if (name.startsWith(".")) rmSync(join(folder, name), { recursive: true });
  pack(folder, archive);
} finally {
  await Promise.all([product.stop(), agents.close()]);
  rmSync(folder, { recursive: true });
}
