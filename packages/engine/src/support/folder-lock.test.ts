import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder, writeFiles } from "../testing/folders.ts";
import { lockFolder } from "./folder-lock.ts";

test("a folder with a long path is locked until it is let go", async () => {
  const folder = join(temporaryFolder(), "long name ".repeat(20));
  const unlock = await lockFolder(folder);
  await expect(lockFolder(folder)).rejects.toThrow(`in use by another Proofloop (process ${process.pid})`);
  await unlock();
  await (await lockFolder(folder))();
});

test("of those that claim a folder together, never two get it", async () => {
  const folder = temporaryFolder();
  for (let round = 0; round < 20; round++) {
    const claims = await Promise.allSettled([1, 2, 3].map(() => lockFolder(folder)));
    const winners = claims.filter(({ status }) => status === "fulfilled");
    expect(winners.length).toBeLessThan(2);
    await winners[0]?.value();
  }
});

test("a claim that nobody answers for is no obstacle, even with the id of a live process", async () => {
  const folder = temporaryFolder();
  writeFiles(folder, { [`lock/${process.pid}-left`]: "" });
  await expect(lockFolder(folder).then((unlock) => unlock())).resolves.toBeUndefined();
});
