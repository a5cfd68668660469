import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { assetPath } from "@proofloop/engine/assets";
import { git, temporaryFolder, temporaryRepository, writeFiles } from "@proofloop/engine/testing/folders.ts";
import { needs } from "@proofloop/engine/testing/needs.ts";
import { expect, onTestFinished, test } from "vitest";
import { bash, call, calls, heardIn, startAgents, submitWork } from "./support/agents.ts";
import { runCommand, startCommand } from "./support/command.ts";
import { ACCEPTS, APPROVES, CODES, plans, SIGNS_OFF, STRAIGHT_THROUGH, says, scene, TESTS } from "./support/loop.ts";
import { TOKEN } from "./support/product.ts";
import { CHECKS, FIX, FIXED_SUM, NEW_TEST, SUM } from "./support/sum.ts";

const exec = promisify(execFile);
const npm = (...args) => exec("npm", [...args, "--silent"], { cwd: assetPath() });
const manifest = JSON.parse(readFileSync(assetPath("package.json"), "utf8"));

const TYPED_USE = `import { agentCore } from "proofloop";
const memory: string[] = agentCore.registerAgent("scribe").memory;
// @ts-expect-error
agentCore.registerAgent(memory);
`;

test("the tarball, installed elsewhere, runs, proves, loops, serves and imports", {
  timeout: 400_000,
}, async (context) => {
  const hasRegistry = await npm("view", "next", "name", "--fetch-retries=0", "--fetch-timeout=20000").catch(() => null);
  needs(context, "the npm registry", hasRegistry !== null);
  const prefix = temporaryFolder();
  const tarball = join(prefix, (await npm("pack", "--pack-destination", prefix)).stdout.trim());
  await npm("install", "--global", "--prefix", prefix, "--prefer-offline", tarball);
  const [program, installed] = [join(prefix, "bin/proofloop"), join(prefix, "lib/node_modules/proofloop")];
  expect((await exec(program, ["--version"])).stdout.trim()).toBe(manifest.version);
  expect(["next", "monaco-editor"].filter((name) => existsSync(join(installed, "node_modules", name)))).toEqual([
    "next",
  ]);

  const agents = await startAgents();
  onTestFinished(agents.close);
  const cwd = temporaryRepository(SUM);
  const variables = {
    ...agents.variables,
    PROOFLOOP_HOME: temporaryFolder(),
    PROOFLOOP_TOKEN: TOKEN,
    PROOFLOOP_SANDBOX: "none",
  };
  async function proofloop(...args) {
    const { code, stdout, stderr } = await runCommand([...args, "--check", ...CHECKS, "--json"], variables, {
      cwd,
      program,
    });
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout);
  }

  // The shell's parser, ripgrep and the price list each load a file of their own.
  const search = call("search", { pattern: "a - b" });
  const play = agents.cast({ executor: [calls(search, bash("node --version"), FIX, NEW_TEST), submitWork()] });
  const ran = await proofloop("run", play.task, "--yes");
  expect(heardIn(play.requests("executor")[1])).toMatch(/sum\.js:1:.*v\d+\.\d+/s);
  expect(ran.cost).toBeGreaterThan(0);
  expect(git(cwd, "show", `${ran.result.branch}:sum.js`)).toBe(FIXED_SUM.trim());
  expect(await proofloop("prove", "main", ran.result.branch, "--hunk-seconds", "0")).toMatchObject({
    verdict: "proven",
  });

  const server = startCommand(["serve"], variables, { program });
  await expect.poll(server.stdout).toContain("Proofloop is ready");
  const [url] = /http:\S+(?=\/login)/.exec(server.stdout());
  const get = (path) => fetch(url + path, { headers: { authorization: `Bearer ${TOKEN}` } });
  const page = await (await get(`/tasks/${ran.id}`)).text();
  const assets = [...new Set(page.match(/\/_next\/static\/[\w./~-]+\.(js|css|woff2)/g)), "/vs/loader.js"];
  expect(assets.join()).toMatch(/(?=.*\.css)(?=.*_next.*\.js)/);
  for (const path of assets) expect([path, (await get(path)).status]).toEqual([path, 200]);

  const looped = await proofloop("loop", agents.cast(scene(...STRAIGHT_THROUGH)).task);
  expect(looped).toMatchObject({ status: "complete", proof: { verdict: "proven" } });
  expect(await (await get(`/api/agent/status/${looped.id}`)).json()).toMatchObject({ name: looped.name });

  // As `npm link proofloop` leaves a project.
  const project = temporaryFolder();
  mkdirSync(join(project, "node_modules"));
  symlinkSync(installed, join(project, "node_modules/proofloop"));
  cpSync(assetPath("examples/fifth-agent.mjs"), join(project, "example.mjs"));
  writeFiles(project, { "typed.mts": TYPED_USE });
  const documents = says("documenter", "documented", { summary: "Nothing to add." });
  const { task } = agents.cast(scene(plans("Make sum add"), APPROVES, CODES, TESTS, documents, ACCEPTS, SIGNS_OFF));
  const [example] = await Promise.all([
    runCommand([task], variables, { cwd: temporaryRepository(SUM), program: join(project, "example.mjs") }),
    exec(
      assetPath("node_modules/.bin/tsc"),
      ["--noEmit", "--strict", "--module", "nodenext", "--lib", "es2023", "typed.mts"],
      { cwd: project },
    ),
  ]);
  expect(example).toMatchObject({ code: 0, stdout: expect.stringContaining("complete: proven") });
  expect(agents.rejections).toEqual([]);
});
