import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { describeKinds, openTestSandbox, uniqueSleep } from "../testing/sandboxes.ts";

describeKinds(["none", "bubblewrap", "docker"], (kind) => {
  test("a program is spoken to both ways, and takes all that it started with it however it ends", async () => {
    const sandbox = await openTestSandbox({ "a.txt": "é\n" }, kind);
    const { sleep, alive } = uniqueSleep();
    const talker = await sandbox.startProgram(`setsid ${sleep} & cat a.txt; head -n 1; echo oh >/dev/stderr; exit 3`);
    await expect.poll(alive).toBe(1);
    const long = `${"x".repeat(500_000)}\n`;
    talker.write(long);
    expect(await text(talker.output)).toBe(`é\n${long}`);
    expect(await talker.stop()).toEqual({ exitCode: 3, complaint: "oh\n", refusedHosts: [] });
    expect(alive()).toBe(0);

    const deaf = await sandbox.startProgram(sleep);
    await expect.poll(alive).toBe(1);
    const taken = Array.from({ length: 4 }, () => deaf.write(long));
    expect([taken[0], taken.at(-1)]).toEqual([true, false]);
    expect((await deaf.stop()).exitCode).toBeNull();
    expect(alive()).toBe(0);

    const orphan = await sandbox.startProgram("read; kill -9 $PPID; cat");
    orphan.write("\n");
    expect(await text(orphan.output)).toBe("");
    await sandbox.startProgram(sleep);
    await expect.poll(alive).toBe(1);
    await sandbox.close();
    await expect.poll(alive).toBe(0);
  });
});
