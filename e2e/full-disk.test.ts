import { execFileSync, spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { assetPath } from "@proofloop/engine/assets";
import { openEmbeddedStore } from "@proofloop/engine/embedded-store";
import { git, temporaryFolder, temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { needs } from "@proofloop/engine/testing/needs.ts";
import { expect, onTestFinished, test } from "vitest";
import { bash, calls, startAgents, submitWork } from "./support/agents.ts";
import { NODE_FLAGS, startProduct } from "./support/product.ts";
import { CHECKS, FIX_WITH_TEST, FIXED_SUM, SUM } from "./support/sum.ts";

function smallDisk(context) {
  const folder = temporaryFolder();
  const { status } = spawnSync("mount", ["-t", "tmpfs", "-o", "size=180m,mode=700", "proofloop-test", folder]);
  needs(context, "the right to mount a tmpfs", status === 0);
  onTestFinished(() => execFileSync("umount", ["--lazy", folder]));
  const filler = join(folder, "filler");
  const fillLine = `head -c 180M /dev/zero >>${filler}`;
  return { folder, fillLine, fill: () => spawnSync("sh", ["-c", fillLine]), free: () => rmSync(filler) };
}

test("a full disk is named, costs no work and no verdict, and all goes on once there is room", async (context) => {
  const disk = smallDisk(context);
  const agents = await startAgents();
  onTestFinished(agents.close);
  const product = await startProduct({
    ...agents.variables,
    PROOFLOOP_HOME: disk.folder,
    PROOFLOOP_LEASE_SECONDS: "2",
  });
  onTestFinished(product.stop);
  let [hasFilled, stops] = [false, 0];
  function fillOnce() {
    if (!hasFilled) disk.fill();
    hasFilled = true;
    return calls(bash("echo half >sum.js; head -c 180M /dev/zero >big"));
  }
  const { task } = agents.cast({ executor: [FIX_WITH_TEST, fillOnce, submitWork()] });
  const repo = temporaryRepository(SUM);
  const body = { task, repo, mode: "execute", workflow: "quick", checks: CHECKS };
  const id = await product.start(body);

  await expect.poll(product.output).toContain("disk is full");
  const refusal = { httpStatus: 503, error: { message: expect.stringMatching(/disk is full.*Make room/) } };
  expect(await product.call("GET /health")).toMatchObject(refusal);
  expect(await product.call("POST /agent/task", body)).toMatchObject(refusal);
  expect(await (await product.request(`/agent/task/${id}/patch`)).text()).toContain("a + b");

  disk.free();
  // It goes on by itself, until its own command fills the disk. Room that comes while it is let go stops it too.
  expect((await product.settled(id)).error).toMatchObject({ code: "disk_full", recoverable: true });
  while ((await product.settled(id)).status === "error" && stops++ < 2) await product.answer(id, "resume");
  const { status, proof, result } = await product.task(id);
  expect([status, proof?.verdict]).toEqual(["complete", "proven"]);
  expect(git(repo, "show", `${result.branch}:sum.js`)).toBe(FIXED_SUM.trim());
  expect(product.output()).not.toContain('"fault"');
});

test("a disk that fills inside a write ends the process, and the database opens whole", async (context) => {
  const { folder, fillLine, free } = smallDisk(context);
  const script = `
    import { execSync } from "node:child_process";
    import { openEmbeddedDatabase } from "@proofloop/engine/embedded-store";
    const { database } = await openEmbeddedDatabase(${JSON.stringify(folder)});
    await database.query("INSERT INTO \\"Setting\\" VALUES ('before', '')");
    await database.transaction(async (within) => {
      await within.query("INSERT INTO \\"Setting\\" VALUES ('during', '')");
      execSync(${JSON.stringify(`${fillLine} 2>&1 || true`)});
      await within.query("SELECT pg_logical_emit_message(true, '', repeat('x', 20000000))");
    });`;
  const { status, stderr } = spawnSync(
    process.execPath,
    [...NODE_FLAGS, "--import", "tsx", "--input-type", "module", "--eval", script],
    { cwd: assetPath(), env: { PATH: process.env.PATH }, encoding: "utf8", timeout: 100_000 },
  );
  expect(stderr).toMatch(/can't go on \(.*No space left on device\)/);
  expect(status).toBe(1);

  await expect(openEmbeddedStore(folder)).rejects.toThrow(/less than 100 MiB free.*Make room/);
  free();
  const store = await openEmbeddedStore(folder);
  onTestFinished(store.close);
  expect([await store.settings.get("before"), await store.settings.get("during")]).toEqual(["", null]);
});
