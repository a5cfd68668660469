import { expect, test } from "vitest";
import { describeKinds, openTestSandbox, runLine, uniqueSleep } from "../testing/sandboxes.ts";

async function openShell(sandbox) {
  const shell = await sandbox.openShell({ cols: 90, rows: 20 });
  let text = "";
  const ended = (async () => {
    for await (const bytes of shell.output) text += bytes;
  })();
  ended.catch(() => {});
  return { ...shell, ended, shows: (wanted) => expect.poll(() => text, { timeout: 15_000 }).toMatch(wanted) };
}

describeKinds(["none", "bubblewrap", "docker"], (kind) => {
  test("a shell has a terminal that resizes, job control and Ctrl-C, and all that it started ends with it", async () => {
    const sandbox = await openTestSandbox({ "a.txt": "é in a file\n" }, kind);
    const shell = await openShell(sandbox);
    shell.write('cat a.txt; stty size; echo "$TERM [$CI$PAGER]"\r');
    await shell.shows(/é in a file\s+20 90\s+xterm-256color \[\]/);
    shell.resize({ cols: 50, rows: 10 });
    shell.write("stty size\r");
    await shell.shows("10 50");

    const { sleep, alive } = uniqueSleep();
    shell.write(`${sleep}\r`);
    await expect.poll(alive).toBe(1);
    shell.write("\x1a");
    await shell.shows("Stopped");
    shell.write("kill %1; fg\r");
    await expect.poll(alive).toBe(0);
    shell.write(`${sleep}\r`);
    await expect.poll(alive).toBe(1);
    shell.write("\x03");
    await expect.poll(alive).toBe(0);

    shell.write(`setsid nohup ${sleep} >/dev/null 2>&1 &\r`);
    await expect.poll(alive).toBe(1);
    shell.write("exit\r");
    await shell.ended;
    await expect.poll(alive).toBe(0);
  });

  test("input that nothing reads is bounded and holds up no command, and a lost runner ends the shell", async () => {
    const sandbox = await openTestSandbox({}, kind);
    const shell = await openShell(sandbox);
    const { sleep, alive } = uniqueSleep();
    shell.write(`stty raw -echo; ${sleep}\r`);
    await expect.poll(alive).toBe(1);
    const taken = Array.from({ length: 400 }, () => shell.write("x".repeat(4096)));
    expect([taken[0], taken.at(-1)]).toEqual([true, false]);
    expect((await runLine(sandbox, "sleep 0.2; echo $CI $TERM")).head).toBe("true dumb\n");
    shell.close();
    await shell.ended;
    await expect.poll(alive).toBe(0);

    const next = await openShell(sandbox);
    next.write("kill -9 $PPID\r");
    await expect(next.ended).rejects.toThrow("runner was stopped");
    const last = await openShell(sandbox);
    last.write("echo back-$((1 + 1))\r");
    await last.shows("back-2");
  });
});
