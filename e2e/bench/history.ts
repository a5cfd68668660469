import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openEmbeddedDatabase, openEmbeddedStore } from "@proofloop/engine/embedded-store";

const TASKS = 100_000;
const TRIES = 5;
const DAY_MS = 86_400_000;

/** One user's made-up tasks, one every five minutes up to now. */
async function fill(home: string): Promise<void> {
  const { database, close } = await openEmbeddedDatabase(home);
  await database.exec(`
    INSERT INTO "Run" (id, name, owner, seq, runnable, status, summary, background, priority, watched, unreported)
    SELECT gen_random_uuid(), 'gentle-fox-' || n, 'owner', 1, false,
      CASE WHEN n % 1000 = 0 THEN 'awaiting_review' ELSE 'complete' END, '{}', false, 0, false, false
    FROM generate_series(1, ${TASKS}) n;
    INSERT INTO "Listing" ("runId", owner, position, name, title, repo, model, words, status, verdict, "tokensUsed",
      cost, "createdAt", "changedAt")
    SELECT id, owner, position, name, title, repo, 'anthropic/claude-haiku-4-5', lower(concat_ws(' ', title, name, repo)),
      status, (ARRAY['proven', 'passing', 'failed'])[position % 3 + 1], 40000, 0.1, at, at
    FROM "Run", LATERAL (SELECT 'Keep the empty keys of a query string in case ' || position AS title,
      '/work/project-' || position % 40 AS repo, now() - (${TASKS} - position) * interval '5 minutes' AS at) made`);
  await close();
}

async function measure(home: string): Promise<void> {
  const store = await openEmbeddedStore(home);
  const { listings } = store.runs;
  const edges = Array.from({ length: 31 }, (_, day) => Date.now() - (30 - day) * DAY_MS);
  const queries = {
    "The first page": () => listings.page("owner", { limit: 50 }),
    "The inbox": () => listings.page("owner", { limit: 50, status: "waiting" }),
    "A search that matches nothing": () => listings.page("owner", { limit: 50, q: "absent" }),
    "The charts of 30 days": () => listings.periods("owner", {}, edges),
    "The inbox's count and the news": () => listings.attention("owner"),
    "The recent repositories": () => listings.repositories("owner"),
  };
  const opened = performance.now();
  await listings.attention("owner");
  console.log(`The first poll, which gathers statistics: ${(performance.now() - opened).toFixed(0)} ms`);
  for (const [name, query] of Object.entries(queries)) {
    const times: number[] = [];
    while (times.length < TRIES) {
      const began = performance.now();
      await query();
      times.push(performance.now() - began);
    }
    console.log(`${name}: ${times.sort((a, b) => a - b)[Math.floor(TRIES / 2)]?.toFixed(0)} ms`);
  }
  await store.close();
}

const home = mkdtempSync(join(tmpdir(), "proofloop-bench-"));
await fill(home)
  .then(() => measure(home))
  .finally(() => rmSync(home, { recursive: true }));
