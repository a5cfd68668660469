import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { lockFolder } from "@proofloop/engine";
import { git, temporaryFolder, temporaryRepository, writeFiles } from "@proofloop/engine/testing/folders.ts";
import { needs } from "@proofloop/engine/testing/needs.ts";
import { describeKinds } from "@proofloop/engine/testing/sandboxes.ts";
import {
  hasTeamParts,
  postgresTool,
  startPostgres,
  startRedis,
  TEAM_PARTS,
} from "@proofloop/engine/testing/services.ts";
import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { bash, calls, KEY, startAgents, submitWork } from "./support/agents.ts";
import { runCommand } from "./support/command.ts";
import { startProduct, TOKEN } from "./support/product.ts";
import { FIX, FIXED_SUM, SUM } from "./support/sum.ts";
import { SECRET } from "./support/team.ts";

async function started(starting) {
  const thing = await starting;
  onTestFinished(() => (thing.stop ?? thing.close)());
  return thing;
}

/** Each check's findings, as lines of status and message. */
async function doctor(variables) {
  const { code, stdout } = await runCommand(["doctor", "--json"], { PROOFLOOP_SANDBOX: "none", ...variables });
  const found = { code };
  for (const { check, status, message } of JSON.parse(stdout).findings) {
    found[check] = `${found[check] ?? ""}${status} ${message}\n`;
  }
  return found;
}
const saying = (pattern) => expect.stringMatching(pattern);

test("a data folder moves to Postgres, which is backed up and restored, and all goes on", async (context) => {
  needs(context, TEAM_PARTS, hasTeamParts);
  const [agents, postgres, redis, product] = await Promise.all(
    [startAgents(), startPostgres(), startRedis(), startProduct()].map(started),
  );
  await expect.poll(product.output).toMatch(/"level":"warn".*No model is connected/);
  expect(product.output()).not.toContain('"status":"ok"');
  await product.call("POST /keys", { provider: "anthropic", key: KEY, url: agents.url });
  const repo = temporaryRepository(SUM);
  // Random bytes, and more of them than are copied at once.
  const script = {
    executor: [calls(FIX, bash("for n in 1 2 3; do head -c 1500000 /dev/urandom >$n.bin; done")), submitWork()],
  };
  const done = await product.start({ task: agents.cast(script).task, repo, workflow: "quick", checks: [] });
  const waiting = await product.start({
    task: agents.cast({ executor: [calls(FIX), submitWork()] }).task,
    repo,
    checks: [],
  });
  expect(await Promise.all([done, waiting].map(product.settled))).toMatchObject([
    { status: "complete" },
    { status: "awaiting_approval" },
  ]);
  const everything = async () => ({
    tasks: await product.call("GET /agent/tasks"),
    events: await product.events(done),
    patch: await (await product.request(`/agent/task/${done}/patch`)).text(),
    keys: await product.call("GET /keys"),
    memory: await product.call("GET /memory"),
  });
  await product.call("POST /memory", { repo, text: "A note that moves too." });
  const before = await everything();
  expect(before.patch.length).toBeGreaterThan(4_500_000);

  const home = { PROOFLOOP_HOME: product.home };
  const move = () => runCommand(["move-to-postgres"], { ...home, PROOFLOOP_DATABASE_URL: postgres.url });
  expect(await move()).toMatchObject({ code: 2, stderr: saying(/in use by another Proofloop/) });
  expect(await doctor({ ...home, PROOFLOOP_URL: product.url, PROOFLOOP_TOKEN: TOKEN })).toMatchObject({
    code: 0,
    database: saying(/^ok .*held by a running server/),
    model: "ok connected: anthropic\n",
  });
  await product.kill("SIGTERM");

  const moved = await move();
  expect(moved, moved.stderr).toMatchObject({ code: 0, stderr: saying(/^Run: 2 rows$/m) });
  const secret = readFileSync(join(product.home, "secret"), "utf8").trim();
  expect(moved.stdout).not.toContain(secret);
  const exports = moved.stdout.match(/^ +export .*/gm).join("\n");
  expect(execFileSync("sh", ["-c", `${exports}\nprintf %s "$PROOFLOOP_SECRET"`]).toString()).toBe(secret);
  expect(await move()).toMatchObject({ code: 2, stderr: saying(/already has data/) });

  // The commands of docs/operations.md.
  const [dump, restored] = [join(temporaryFolder(), "proofloop.dump"), postgres.url.replace(/\w+$/, "restored")];
  postgresTool("pg_dump", "--format=custom", "--file", dump, "--dbname", postgres.url);
  postgresTool("createdb", "--maintenance-db", postgres.url, "restored");
  postgresTool("pg_restore", "--no-owner", "--single-transaction", "--dbname", restored, dump);

  const team = { PROOFLOOP_DATABASE_URL: restored, PROOFLOOP_REDIS_URL: redis.url, PROOFLOOP_SECRET: secret };
  await product.revive({ ...team, PROOFLOOP_HOME: temporaryFolder() });
  expect(await everything()).toEqual(before);
  await product.answer(waiting, "approve");
  const { result } = await product.settled(waiting);
  expect(git(repo, "show", `${result.branch}:sum.js`)).toBe(FIXED_SUM.trim());
  const next = await product.start({ task: agents.cast({}).task });
  expect((await product.call("GET /agent/tasks")).tasks.map(({ id }) => id)).toEqual([next, waiting, done]);
  expect(product.output()).not.toContain('"fault"');
  await product.kill("SIGKILL");

  const admin = new Redis(redis.url);
  await admin.config("SET", "maxmemory-policy", "allkeys-lru");
  await admin.quit();
  const [wrongSecret, original] = await Promise.all([doctor({ ...team, PROOFLOOP_SECRET: SECRET }), doctor(home)]);
  expect(wrongSecret).toMatchObject({
    database: saying(/^ok Postgres \d.* up to date/),
    redis: saying(/^warn .*allkeys-lru.*noeviction/),
    model: saying(/^warn The secret does not open 1 of/),
  });
  expect(original).toMatchObject({ database: "ok embedded, and it opens\n", model: "ok connected: anthropic\n" });

  await Promise.all([postgres.kill(), redis.kill()]);
  expect(await doctor(team)).toMatchObject({
    code: 1,
    database: saying(/^fail .*ECONNREFUSED.*PROOFLOOP_DATABASE_URL/),
    redis: saying(/^fail .*ECONNREFUSED.*PROOFLOOP_REDIS_URL/),
  });
}, 240_000);

test("doctor names what is wrong and the fix", async () => {
  const folder = temporaryFolder();
  writeFiles(folder, { file: "" });
  const risky = { PROOFLOOP_HOST: "0.0.0.0", PROOFLOOP_TOKEN: "short", PROOFLOOP_ANTROPIC_KEY: KEY };
  const [found, unparsed] = await Promise.all([
    doctor({ ...risky, PATH: "/bin/nowhere", PROOFLOOP_HOME: join(folder, "file", "data") }),
    runCommand(["doctor"], { PORT: "many" }),
  ]);
  expect(found).toMatchObject({
    code: 1,
    git: saying(/^fail .*Install it/),
    "data folder": saying(/^fail .*not a folder.*PROOFLOOP_HOME/),
    settings: saying(/no HTTPS.*\n.*short enough to guess.*\n.*Did you mean PROOFLOOP_ANTHROPIC_KEY/),
  });
  expect(unparsed).toMatchObject({ code: 1, stdout: saying(/^fail +settings .*PORT/) });
});

test.each([
  ["2.9.5", "fail"],
  ["2.36.1 (Apple Git-133)", "warn"],
])("doctor judges git %s by its version", async (version, status) => {
  const folder = temporaryFolder();
  writeFileSync(join(folder, "git"), `#!/bin/sh\necho "git version ${version}"\n`, { mode: 0o755 });
  expect(await doctor({ PATH: `${folder}:${process.env.PATH}` })).toMatchObject({
    git: saying(`^${status} .*2.37 or later`),
  });
});

describeKinds(["bubblewrap", "docker"], (kind) => {
  test("doctor tries the sandbox, and leaves nothing behind", async () => {
    const { DOCKER_HOST, PROOFLOOP_TEST_IMAGE: PROOFLOOP_SANDBOX_IMAGE } = process.env;
    const home = temporaryFolder();
    const found = await doctor({ PROOFLOOP_HOME: home, PROOFLOOP_SANDBOX: kind, DOCKER_HOST, PROOFLOOP_SANDBOX_IMAGE });
    expect(found).toMatchObject({ code: 0, sandbox: saying(`${kind} ran a command. Limits in force: [^.]*processes`) });
    expect(readdirSync(home)).toEqual([]);
  });
});

test("what dead processes left and long unused copies go, and a living process's stay", async () => {
  const home = temporaryFolder();
  const gone = ["mirrors/old.git", "workers/2/dependencies/old", "workers/2/workspaces/dead"];
  const kept = [
    "mirrors/new.git",
    "workers/1/mirrors/old.git",
    "workers/1/workspaces/live",
    "workers/2/mirrors/new.git",
  ];
  const longAgo = new Date(Date.now() - 31 * 24 * 3600_000);
  for (const path of [...gone, ...kept]) {
    writeFiles(home, { [`${path}/file`]: "" });
    utimesSync(join(home, path, "file"), path.includes("old") ? longAgo : new Date(), longAgo);
    utimesSync(join(home, path), longAgo, longAgo);
  }
  onTestFinished(await lockFolder(join(home, "workers", "1")));
  const product = await started(startProduct({ PROOFLOOP_HOME: home }));
  // Stopping waits for the round that the start began.
  await product.kill("SIGTERM");
  expect([...gone, ...kept].filter((path) => existsSync(join(home, path)))).toEqual(kept);
  expect(["trash", "workers/2/trash"].flatMap((trash) => readdirSync(join(home, trash)))).toEqual([]);
});
