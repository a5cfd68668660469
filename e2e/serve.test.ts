import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { assetPath } from "@proofloop/engine/assets";
import { temporaryFolder, writeFiles } from "@proofloop/engine/testing/folders.ts";
import { expect, onTestFinished, test } from "vitest";
import { createClient } from "./support/client.ts";
import { descendantsOf, isAlive } from "./support/processes.ts";
import { spawnServer, startProduct, TOKEN } from "./support/product.ts";
import { useStage } from "./support/stage.ts";

const stage = useStage();

async function failedStart(variables) {
  const server = spawnServer({ HOME: temporaryFolder(), PORT: "0", ...variables });
  onTestFinished(() => void server.kill("SIGKILL"));
  const [message, [exitCode]] = await Promise.all([text(server.stderr), once(server, "exit")]);
  expect(exitCode).toBe(2);
  expect(message).not.toMatch(/\n\s+at /);
  return message;
}

test("a taken port is named, with the fix", async () => {
  const { port } = new URL(stage.product.url);
  expect(await failedStart({ PORT: port })).toMatch(new RegExp(`Port ${port} is already in use.*set PORT`));
});

test("a data folder in use is refused, and its server goes on", async () => {
  const { home, pid } = stage.product;
  expect(await failedStart({ PROOFLOOP_HOME: home })).toMatch(
    new RegExp(`in use by another Proofloop \\(process ${pid()}\\).*PROOFLOOP_HOME`),
  );
  const { id } = await stage.play({}, { workflow: "quick", checks: [] });
  expect(await stage.product.settled(id)).toMatchObject({ status: "complete" });
});

test("a data folder that can't be made is named", async () => {
  const folder = temporaryFolder();
  writeFiles(folder, { file: "" });
  expect(await failedStart({ PROOFLOOP_HOME: join(folder, "file", "data") })).toMatch(/can't be made.*PROOFLOOP_HOME/);
});

test("every bad setting is named at once, and no secret is shown", async () => {
  const message = await failedStart({
    PORT: "eighty",
    PROOFLOOP_SANDBOX: "chroot",
    PROOFLOOP_SECRET: "too-short",
    PROOFLOOP_DENY: "[z-%]",
  });
  expect(message).toMatch(/PORT: must be a port number.*PROOFLOOP_SECRET: must have 32.*PROOFLOOP_SANDBOX.*bubblewrap/);
  expect(message).toMatch(/PROOFLOOP_DENY.*is no gitignore pattern/);
  expect(message).not.toContain("too-short");
});

test("a token from the environment is not printed", () => {
  expect(stage.product.output()).not.toContain(TOKEN);
});

test("the first start makes a token that only its owner can read, and later starts keep it", async () => {
  const product = await startProduct({ PROOFLOOP_TOKEN: undefined });
  onTestFinished(product.stop);
  const token = readFileSync(join(product.home, "token"), "utf8").trim();
  expect(product.output()).toContain(`http://127.0.0.1:${new URL(product.url).port}/login#token=${token}\n`);
  expect(["", "token", "secret"].map((name) => statSync(join(product.home, name)).mode & 0o077)).toEqual([0, 0, 0]);

  expect(await product.kill("SIGTERM")).toBe(0);
  await product.revive();
  expect((await createClient(product.url, token).request("/agent/tasks")).status).toBe(200);
});

test("SIGTERM to `npm start` reaches the server, which stops cleanly", async () => {
  const env = { PATH: process.env.PATH, HOME: temporaryFolder(), PORT: "0", npm_config_update_notifier: "false" };
  const npm = spawn("npm", ["start"], { cwd: assetPath(), env });
  let output = "";
  npm.stdout.on("data", (piece) => {
    output += piece;
  });
  await expect.poll(() => output, { timeout: 100_000 }).toContain("/login#token=");
  const family = descendantsOf(npm.pid);
  onTestFinished(() => {
    for (const pid of family.filter(isAlive)) process.kill(pid, "SIGKILL");
  });

  npm.kill("SIGTERM");
  expect(await once(npm, "exit")).toEqual([0, null]);
  expect(family.filter(isAlive)).toEqual([]);
});
