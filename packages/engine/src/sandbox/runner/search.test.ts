import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "../../testing/folders.ts";
import { search } from "./search.ts";

test.each([null, "*.js"])("an image without ripgrep fails the search and not the task (glob %s)", async (glob) => {
  const work = temporaryFolder();
  const paths = { work, home: work, tmp: work, pipes: work, ripgrep: join(work, "rg") };
  expect(await search(paths, { pattern: "a", path: ".", glob, maxMatches: 1 })).toEqual({
    error: expect.stringContaining("ripgrep does not run"),
  });
});
