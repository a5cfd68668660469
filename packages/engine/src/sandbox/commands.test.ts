import { expect, test } from "vitest";
import { OUTPUT_HEAD_BYTES, OUTPUT_TAIL_BYTES } from "../ports/sandbox.ts";
import { SandboxKind } from "../protocol/index.ts";
import { describeKinds, openTestSandbox, runLine, testSandboxes, uniqueSleep } from "../testing/sandboxes.ts";
import { DEFAULT_SANDBOX_LIMITS } from "./index.ts";

const SERVER = `
require("http").createServer((_, response) => response.end("pong")).listen(0, "127.0.0.1", function () {
  require("fs").writeFileSync("port", String(this.address().port));
});
setInterval(() => console.log("tick"), 100);`;
const PING = `node -e 'fetch("http://localhost:" + fs.readFileSync("port")).then((r) => r.text()).then(console.log)'`;

/** Three descendants that ignore SIGTERM and hold the output. One has also left its parent, session and variables. */
function stubborn(sleep: string) {
  const daemon = `node -e 'child_process.spawn("/bin/sh", ["-c", "trap \\"\\" TERM; exec ${sleep}"], { detached: true, env: {}, stdio: "inherit" }).unref()'`;
  return `echo before; ${daemon}; trap '' TERM; (${sleep} &); bash -c '${sleep}; true'`;
}

describeKinds(SandboxKind.options, (kind) => {
  test("gives both outputs in order, the exit code, and the variables of the spec and the command", async () => {
    const sandbox = await openTestSandbox({}, kind, { env: { A: "spec", B: "spec" } });
    const line = "echo $A; echo $B >&2; pwd >/dev/stderr; echo é >/dev/stdout; exit 3";
    expect(await runLine(sandbox, line, { env: { B: "command" } })).toEqual({
      end: "exited",
      exitCode: 3,
      head: `spec\ncommand\n${sandbox.root}\né\n`,
      cutBytes: 0,
      tail: "",
      logPath: null,
      refusedHosts: [],
    });
    expect(await runLine(sandbox, "kill -9 $$")).toMatchObject({ end: "exited", exitCode: 137 });
    expect(await runLine(sandbox, "if")).toMatchObject({ exitCode: 2, head: expect.stringContaining("syntax error") });
    expect(await runLine(sandbox, "echo $PATH", { env: { PATH: "bin" } })).toMatchObject({ head: "bin\n" });
    await expect(runLine(sandbox, "a\0b")).rejects.toThrow("NUL");
    await expect(runLine(sandbox, "#".repeat(200_000))).rejects.toThrow("Put it in a file");
    const many = await Promise.all(Array.from({ length: 40 }, (_, index) => runLine(sandbox, `printf ${index}`)));
    expect(many.map(({ head }) => Number(head))).toEqual([...many.keys()]);
  });

  test("nothing waits for a pager, an editor, input or a watcher", async () => {
    const sandbox = await openTestSandbox({}, kind);
    const commits = `for i in $(seq 200); do printf 'commit refs/heads/main\\ncommitter T <t@t> 1 +0000\\ndata 0\\n'; done`;
    await runLine(sandbox, `git init -qb main && git config user.name T && git config user.email t@t`);
    await runLine(sandbox, `${commits} | git fast-import --quiet`);
    expect((await runLine(sandbox, "git log")).head.match(/^commit /gm)).toHaveLength(200);
    expect((await runLine(sandbox, "git commit --allow-empty")).head).toContain("empty commit message");
    expect(await runLine(sandbox, "read answer")).toMatchObject({ end: "exited", exitCode: 1 });
    expect(await runLine(sandbox, "read answer </dev/tty")).toMatchObject({ end: "exited", exitCode: 1 });
    expect(await runLine(sandbox, '[ "$CI" = true ] || sleep 300')).toMatchObject({ end: "exited", exitCode: 0 });
  });

  test("a server started with & lets the command return, answers the next one, and dies with the sandbox", async () => {
    const { sleep, alive } = uniqueSleep();
    const sandbox = await openTestSandbox({ "server.js": SERVER }, kind);
    const started = await runLine(
      sandbox,
      `node server.js & ${sleep} & until [ -s port ]; do sleep 0.1; done; echo up`,
    );
    expect(started).toMatchObject({ end: "exited", exitCode: 0, head: expect.stringContaining("up") });
    expect(await runLine(sandbox, "sleep 300", { timeoutMs: 300 })).toMatchObject({ end: "timed_out" });
    expect((await runLine(sandbox, PING)).head).toBe("pong\n");
    expect(alive()).toBe(1);
    await Promise.all([sandbox.close(), sandbox.close()]);
    expect(alive()).toBe(0);
    await expect(runLine(sandbox, "true")).rejects.toThrow("has been closed");
  });

  test("a background command outlives its timeout and goes on writing to its log", async () => {
    const sandbox = await openTestSandbox({}, kind);
    const line = "echo early; until [ -e go ]; do sleep 0.05; done; echo late";
    const result = await runLine(sandbox, line, { background: true, timeoutMs: 1 });
    expect(result).toMatchObject({ end: "running", exitCode: null, head: "early\n" });
    await expect
      .poll(async () => (await runLine(sandbox, `touch go; cat ${result.logPath}`)).head)
      .toBe("early\nlate\n");
    expect(await runLine(sandbox, "exit 4", { background: true })).toMatchObject({ end: "exited", exitCode: 4 });
  });

  test("a timeout ends every descendant and keeps the output so far", async () => {
    const { sleep, alive } = uniqueSleep();
    const sandbox = await openTestSandbox({}, kind);
    const result = await runLine(sandbox, stubborn(sleep), { timeoutMs: 1500 });
    expect(result).toMatchObject({ end: "timed_out", exitCode: null, head: expect.stringMatching(/^before\n/) });
    expect(alive()).toBe(0);
  });

  test("a cancel ends every descendant and rejects", async () => {
    const { sleep, alive } = uniqueSleep();
    const sandbox = await openTestSandbox({}, kind);
    const [cancel, pieces] = [new AbortController(), [] as string[]];
    const running = runLine(sandbox, stubborn(sleep), {
      signal: cancel.signal,
      onOutput: (piece) => pieces.push(piece),
    });
    await expect.poll(alive).toBe(3);
    cancel.abort(new Error("cancelled"));
    await expect(running).rejects.toThrow("cancelled");
    expect(alive()).toBe(0);
    expect(pieces[0]).toBe("before\n");
  });

  test("of 600 MB of output, the start, the end and the size of the cut are kept", async () => {
    const sandbox = await openTestSandbox({}, kind);
    let shown = "";
    const line = "echo start; yes | head -c 600000000; echo FAILED at the end; exit 1";
    const { head, tail, cutBytes, exitCode } = await runLine(sandbox, line, { onOutput: (piece) => (shown += piece) });
    expect([exitCode, head.length, tail.length]).toEqual([1, OUTPUT_HEAD_BYTES, OUTPUT_TAIL_BYTES]);
    expect([head.slice(0, 6), tail.slice(-18)]).toEqual(["start\n", "FAILED at the end\n"]);
    expect(head.length + cutBytes + tail.length).toBe(600_000_024);
    expect(shown === `${head}\n[${cutBytes} bytes cut]\n${tail}`).toBe(true);

    const whole = await runLine(sandbox, `yes | head -c ${OUTPUT_HEAD_BYTES - 1}; printf é`);
    expect([whole.cutBytes, (whole.head + whole.tail).slice(-2)]).toEqual([0, "yé"]);
  });

  test("a runner that is killed comes back with the workspace and the scan's state whole", async () => {
    const { sleep, alive } = uniqueSleep();
    const sandbox = await openTestSandbox({ "a.txt": "a", "b.txt": "b" }, kind);
    await sandbox.watch({ files: [], exclude: ["*.log"], opaqueFolders: [] });
    expect(await sandbox.scan()).toHaveLength(2);
    const result = await runLine(sandbox, `echo c >c.txt; touch c.log; rm b.txt; ${sleep} & kill -9 $PPID; wait`);
    expect(result).toMatchObject({ end: "interrupted", exitCode: null });
    expect(alive()).toBe(0);
    const changes = (await sandbox.scan()).map(({ path, version }) => `${path} ${version ? "changed" : "gone"}`);
    expect(changes.sort()).toEqual(["b.txt gone", "c.txt changed"]);
    expect((await runLine(sandbox, "cat a.txt")).head).toBe("a");
  });

  test("a file operation that the runner dies under is tried again", async () => {
    const sandbox = await openTestSandbox({ "a.txt": "a" }, kind);
    const line = "sleep 0.2; kill -STOP $PPID; sleep 0.6; kill -9 $PPID";
    const running = runLine(sandbox, line);
    const reads = [];
    for (let ended = false; !ended; ) {
      reads.push(await sandbox.read("a.txt", { maxBytes: 9, link: "follow" }));
      ended = await Promise.race([running.then(() => true), new Promise<boolean>((go) => setTimeout(go, 20, false))]);
    }
    expect(await running).toMatchObject({ end: "interrupted" });
    expect(reads).toEqual(reads.map(() => ({ path: "a.txt", mode: "100644", bytes: Buffer.from("a") })));
  });

  test("a command that fills the disk is ended, and one that frees it may run", async () => {
    const limits = { ...DEFAULT_SANDBOX_LIMITS, diskBytes: 4_000_000 };
    const sandbox = await openTestSandbox({}, testSandboxes(kind, { limits }));
    const filling = await runLine(sandbox, "while :; do head -c 1000000 /dev/zero >>big; sleep 0.1; done");
    expect(filling).toMatchObject({ end: "disk_full" });
    expect(await runLine(sandbox, "sleep 1.2; rm big")).toMatchObject({ end: "exited", exitCode: 0 });
  });
});
