import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { assetPath } from "@proofloop/engine/assets";
import { git, temporaryFolder } from "@proofloop/engine/testing/folders.ts";
import { needs } from "@proofloop/engine/testing/needs.ts";
import {
  hasTeamParts,
  postgresTool,
  startPostgres,
  startRedis,
  TEAM_PARTS,
} from "@proofloop/engine/testing/services.ts";
import { describe, expect, onTestFinished, test } from "vitest";
import { unpack } from "./stored/archive.ts";
import { castAll, settingsFor } from "./stored/scene.ts";
import { heardIn, startAgents, turnOf } from "./support/agents.ts";
import { createClient } from "./support/client.ts";
import { startProduct } from "./support/product.ts";
import { FIXED_SUM } from "./support/sum.ts";

const ARCHIVES = readdirSync(assetPath("e2e", "stored")).filter((name) => name.endsWith(".br"));

async function finish(product, id) {
  let task = await product.settled(id);
  if (task.status === "error") await product.answer(id, "resume", { budget_limit: 1_000_000 });
  for (task = await product.settled(id); task.waiting; task = await product.settled(id)) {
    if (task.waiting.kind === "question" && !task.skill) await product.answer(id, "message", { text: "Yes." });
    else await product.answer(id, "approve");
  }
  return task;
}

async function expectWhole(folder, variables = {}) {
  const { ids, memberToken, answers, events } = JSON.parse(readFileSync(join(folder, "record.json"), "utf8"));
  const agents = await startAgents();
  onTestFinished(agents.close);
  castAll(agents);
  const product = await startProduct({ ...settingsFor(folder, agents), ...variables });
  onTestFinished(product.stop);
  for (const [path, answer] of Object.entries(answers)) {
    const given = await product.call(`GET ${path}`);
    // A project goes on by the clock, so its log may begin with a digest that has fallen due since.
    if (answer.entries) given.entries = given.entries.slice(-answer.entries.length);
    expect(given, path).toMatchObject(answer);
  }
  for (const [id, stored] of Object.entries(events)) expect(await product.events(id)).toMatchObject(stored);
  expect(await createClient(product.url, memberToken).call("GET /me")).toMatchObject({ trustLevel: "builder" });

  const { cancelled: _, ...open } = ids;
  for (const task of await Promise.all(Object.values(open).map((id) => finish(product, id)))) {
    expect(task, task.name).toMatchObject({ status: "complete", ...(task.repo && { proof: { verdict: "proven" } }) });
    if (task.repo) expect(git(join(folder, "sum.git"), "show", `${task.result.branch}:sum.js`)).toBe(FIXED_SUM.trim());
  }
  // Its edit was made before the stop, so only the reply that was cut off is asked for again.
  const asked = agents.requests.filter((request) => heardIn(request).includes("(play executing)"));
  expect(asked.filter(({ submitTool }) => submitTool === "submit_work").map(turnOf)).toEqual([1]);
  expect(agents.rejections).toEqual([]);
  expect(product.output()).not.toContain('"fault"');
}

describe.each(ARCHIVES)("what was stored in %s", (archive) => {
  function unpacked() {
    const folder = temporaryFolder();
    unpack(assetPath("e2e", "stored", archive), folder);
    return folder;
  }

  test("its data folder opens whole, and every task in it is finished", () => expectWhole(unpacked()));

  test("so does a team's dump", async (context) => {
    needs(context, TEAM_PARTS, hasTeamParts);
    const [folder, postgres, redis] = await Promise.all([unpacked(), startPostgres(), startRedis()]);
    onTestFinished(() => Promise.all([postgres.stop(), redis.stop()]));
    postgresTool(
      "pg_restore",
      "--no-owner",
      "--single-transaction",
      "--dbname",
      postgres.url,
      join(folder, "team.dump"),
    );
    await expectWhole(folder, {
      PROOFLOOP_HOME: temporaryFolder(),
      PROOFLOOP_DATABASE_URL: postgres.url,
      PROOFLOOP_REDIS_URL: redis.url,
      PROOFLOOP_SECRET: readFileSync(join(folder, "data", "secret"), "utf8").trim(),
    });
  });
});
