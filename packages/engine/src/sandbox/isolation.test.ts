import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, linkSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { SandboxKind } from "../protocol/index.ts";
import { assetPath } from "../support/assets.ts";
import { temporaryFolder, writeFiles } from "../testing/folders.ts";
import { describeKinds, openTestSandbox, runLine, testSandboxes, uniqueSleep } from "../testing/sandboxes.ts";
import { DEFAULT_SANDBOX_LIMITS } from "./index.ts";

const { PATH, HOME, DOCKER_HOST, PROOFLOOP_TEST_IMAGE } = process.env;
const MEGABYTE = 1024 * 1024;

const WORKER = `
const { createSandboxes } = await import(${JSON.stringify(join(import.meta.dirname, "index.ts"))});
const { options, folder, line } = JSON.parse(process.env.TEST_INPUT);
const signal = new AbortController().signal;
const sandbox = await createSandboxes(options).open({ folder, image: null, hosts: [], env: {}, signal });
await sandbox.run({ line, timeoutMs: 300000, signal });`;

/** Runs a line in another process's sandbox, and kills that process's whole group once `ready`. */
async function killWorkerDuring(kind: SandboxKind, line: string, ready: () => number) {
  const instance = `killed-${process.pid}-${Date.now()}`;
  const settings = { image: PROOFLOOP_TEST_IMAGE ?? null, hosts: [], limits: DEFAULT_SANDBOX_LIMITS };
  const options = { ...settings, instance, choice: kind, env: { PATH, HOME, DOCKER_HOST } };
  const worker = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", WORKER], {
    env: { PATH, TEST_INPUT: JSON.stringify({ options, line, folder: temporaryFolder() }) },
    stdio: ["ignore", "ignore", "inherit"],
    detached: true,
  });
  const successor = testSandboxes(kind, { instance });
  onTestFinished(async () => {
    worker.kill("SIGKILL");
    await successor.reap();
  });
  await expect.poll(ready).toBe(1);
  process.kill(-Number(worker.pid), "SIGKILL");
  await once(worker, "exit");
  return successor;
}

describeKinds(SandboxKind.options, (kind) => {
  test("neither commands nor the runner get a variable of the worker", async () => {
    vi.stubEnv("WORKER_KEY", "made-up-secret");
    onTestFinished(() => void vi.unstubAllEnvs());
    const env = { PATH, HOME, DOCKER_HOST, WORKER_KEY: "made-up-secret" };
    const sandbox = await openTestSandbox({}, testSandboxes(kind, { env }));
    const { head } = await runLine(sandbox, "env; cat /proc/$PPID/environ; ls -A ~");
    expect(head).toContain("CI=true");
    expect(head).not.toMatch(/made-up-secret|DOCKER_HOST|VITEST/);
    await runLine(sandbox, "touch ~/mine");
    expect(readdirSync(join(sandbox.folder, "home"))).toEqual(["mine"]);
  });

  test("nothing outlives a worker that is killed", async () => {
    const { sleep, alive } = uniqueSleep();
    await killWorkerDuring(kind, `trap '' TERM HUP; (${sleep} &); sleep 300`, alive);
    await expect.poll(alive).toBe(0);
  });

  test("reaping removes what a killed worker and a frozen runner left, and spares open sandboxes", async () => {
    const [left, kept] = [uniqueSleep(), uniqueSleep()];
    const successor = await killWorkerDuring(kind, `kill -STOP $PPID; ${left.sleep}`, left.alive);
    await runLine(await openTestSandbox({}, successor), `${kept.sleep} &`);
    await successor.reap();
    await expect.poll(() => [left.alive(), kept.alive()]).toEqual([0, 1]);
  });
});

describeKinds(["bubblewrap", "docker"], (kind) => {
  test("commands have no root, no capabilities, no network and none of the worker's files", async () => {
    const other = temporaryFolder();
    chmodSync(other, 0o755);
    const sandbox = await openTestSandbox({}, kind);
    const facts = async (line: string) => (await runLine(sandbox, line)).head.trim().split(/\s+/);
    expect(await facts("echo $PWD $HOME; cat /proc/$PPID/comm")).toEqual([
      "/workspace",
      "/home/sandbox",
      "proofloop-run",
    ]);
    expect(await facts("id -un; id -gn; node -p 'os.userInfo().homedir'")).toEqual([
      "sandbox",
      "sandbox",
      "/home/sandbox",
    ]);
    expect(await facts("id -u; touch made")).not.toContain("0");
    expect(statSync(join(sandbox.folder, "work/made")).uid).not.toBe(0);
    const rights = await facts("grep -E '^(CapEff|CapBnd|NoNewPrivs)' /proc/self/status | cut -f2");
    expect(rights.map(Number)).toEqual([0, 0, 1]);
    expect(await facts("node -p 'Object.keys(os.networkInterfaces()).join()'")).toEqual(["lo"]);
    const hidden = [other, sandbox.folder, assetPath("package.json")].join(" ");
    expect(await facts(`for p in ${hidden}; do test -e $p; echo $?; done`)).toEqual(["1", "1", "1"]);
    const places = "/ /usr /etc /.proofloop/runner.cjs /tmp /workspace ~";
    expect(await facts(`for p in ${places}; do test -w $p && echo $p; done`)).toEqual([
      "/tmp",
      "/workspace",
      "/home/sandbox",
    ]);
  });

  test("a file with a name outside the workspace keeps its owner", async () => {
    const [folder, outside] = [temporaryFolder(), temporaryFolder()];
    writeFiles(outside, { original: "x" });
    writeFiles(folder, { "work/a": "a" });
    linkSync(join(outside, "original"), join(folder, "work/hard"));
    symlinkSync(join(outside, "original"), join(folder, "work/soft"));
    const sandbox = await openTestSandbox({}, kind, { folder });
    expect(await runLine(sandbox, "echo more >>a")).toMatchObject({ exitCode: 0 });
    expect(statSync(join(outside, "original")).uid).toBe(process.getuid?.());
  });

  test("memory and processes are limited, and the sandbox works on after a command meets a limit", async () => {
    const limits = { ...DEFAULT_SANDBOX_LIMITS, memoryBytes: 400 * MEGABYTE, processes: 60 };
    const sandbox = await openTestSandbox({}, testSandboxes(kind, { limits }));
    const allocate = async (megabytes: number) =>
      (await runLine(sandbox, `node -e 'Buffer.alloc(${megabytes * MEGABYTE}, 1); console.log("al" + "located")'`))
        .head;
    expect(await allocate(900)).not.toContain("allocated");
    expect(await allocate(50)).toBe("allocated\n");
    const { sleep, alive } = uniqueSleep();
    const hog = `setInterval(() => child_process.spawn(process.argv[1], [process.argv[2]]).on("error", () => fs.writeFileSync("full", "")), 5)`;
    await runLine(sandbox, `node -e '${hog}' ${sleep} &`);
    await expect.poll(() => readdirSync(join(sandbox.folder, "work"))).toEqual(["full"]);
    expect(alive()).toBeLessThan(60);
    await expect.poll(async () => (await runLine(sandbox, "true")).end).toBe("interrupted");
    expect(alive()).toBe(0);
    expect((await runLine(sandbox, "echo fine")).head).toBe("fine\n");
  });
});

describeKinds(["bubblewrap"], (kind) => {
  test("toolchains under a home folder work, and the rest of that home stays hidden", async () => {
    const home = temporaryFolder();
    const programs = {
      ".pyenv/shims/python3": `#!/bin/sh\nexec cat ${home}/.pyenv/versions/3/name`,
      ".cargo/bin/cargo": '#!/bin/sh\nexec cat "$RUSTUP_HOME/toolchains/name"',
      "sdk/go/bin/go": `#!/bin/sh\nexec cat ${home}/sdk/go/src/name`,
      ".local/lib/node_modules/pnpm/bin/pnpm.sh": '#!/bin/sh\nexec cat "$(dirname "$(readlink -f "$0")")/../name"',
    };
    writeFiles(home, {
      ...programs,
      ".pyenv/versions/3/name": "python ",
      ".rustup/toolchains/name": "cargo ",
      "sdk/go/src/name": "go ",
      "sdk/go/pkg/tool/compile": "",
      ".local/lib/node_modules/pnpm/name": "pnpm",
    });
    const secrets = [
      ".npmrc",
      ".ssh/id",
      ".cargo/credentials.toml",
      ".pyenv/etc/pip.conf",
      ".local/bin/deploy",
      ".local/share/keys",
    ];
    writeFiles(home, Object.fromEntries(secrets.map((path) => [path, "secret"])));
    for (const path of Object.keys(programs)) chmodSync(join(home, path), 0o755);
    symlinkSync("../lib/node_modules/pnpm/bin/pnpm.sh", join(home, ".local/bin/pnpm"));
    const folders = [".pyenv/shims", ".cargo/bin", "sdk/go/bin", ".local/bin"].map((folder) => join(home, folder));
    const env = { HOME: home, PATH: [...folders, PATH].join(":") };
    const sandbox = await openTestSandbox({}, testSandboxes(kind, { env }));
    expect((await runLine(sandbox, "python3; cargo; go; pnpm")).head).toBe("python cargo go pnpm");
    expect((await runLine(sandbox, `grep -rl secret ${home}`)).head).toBe("");
    expect((await runLine(sandbox, `touch ${home}/.cargo/bin/x`)).head).toContain("Read-only");
  });
});
