import { spawn } from "node:child_process";
import { once } from "node:events";
import { pipeline } from "node:stream/promises";
import { git } from "@proofloop/engine/testing/folders.ts";
import { quotePath } from "../../packages/engine/src/workspace/paths.ts";
import { pin } from "./open.ts";

async function textFilesOf(home: string, repo: string): Promise<[path: string, bytes: Buffer][]> {
  const project = await (await pin(home, repo, "HEAD"))();
  const files: [string, Buffer][] = [];
  for (const [path, { mode }] of project.files) {
    const bytes = await project.read(path);
    if (bytes && mode !== "120000" && !bytes.includes(0)) files.push([path, bytes]);
  }
  await project.close();
  if (files.length === 0) throw new Error(`${repo} has no text file. Give another clone.`);
  return files;
}

/**
 * Lays copies of the clones' text files side by side until there are `count`. Each gets a last line of its own, and
 * none is stored as a delta of its twin, so git has as much to unpack as in a repository of that size. Gives the bytes.
 */
export async function makeLargeRepository(
  folder: string,
  { home, repos, count }: { home: string; repos: string[]; count: number },
): Promise<number> {
  const sources: [string, Buffer][][] = [];
  for (const repo of repos) sources.push(await textFilesOf(home, repo));
  let total = 0;
  function* stream(): Iterable<string | Buffer> {
    yield "commit refs/heads/main\ncommitter Test <test@example.invalid> 0 +0000\ndata 0\n";
    for (let [copy, made] = [0, 0]; made < count; copy++) {
      for (const [path, bytes] of sources[copy % sources.length]?.slice(0, count - made) ?? []) {
        const mark = `\n${made++}\n`;
        total += bytes.length + mark.length;
        yield `M 100644 inline ${quotePath(`part${copy}/${path}`)}\ndata ${bytes.length + mark.length}\n`;
        yield* [bytes, mark];
      }
    }
  }
  git(home, "init", "--quiet", "--bare", "--initial-branch", "main", folder);
  const child = spawn("git", ["-C", folder, "fast-import", "--quiet", "--depth=0"], {
    stdio: ["pipe", "inherit", "inherit"],
  });
  const [, [code]] = await Promise.all([pipeline(stream, child.stdin), once(child, "close")]);
  if (code !== 0) throw new Error("Git could not make the large repository.");
  return total;
}
