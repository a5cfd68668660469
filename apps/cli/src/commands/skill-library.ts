import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import {
  Installed,
  LibraryListing,
  MAX_SKILL_BYTES,
  Problem,
  parseInput,
  SentSkill,
  SkillName,
} from "@proofloop/engine/protocol";
import { z } from "zod";
import type { ApiClient } from "../api-client.ts";
import { withEngine } from "../engine/session.ts";
import { parseOptions } from "../options.ts";
import { placeRepository } from "../repository.ts";
import { findTask } from "../runs/read.ts";
import { oneLine, table } from "../runs/text.ts";
import { asPathProblem, filesIn, put } from "../skill/disk.ts";
import { print, printableJson } from "../terminal.ts";

const LIBRARY = "/skills/library";
const Options = z.object({ repo: z.string(), replace: z.boolean(), json: z.boolean(), context: z.boolean() }).partial();

async function withClient(work: (client: ApiClient) => Promise<string>): Promise<void> {
  const progress = { note: console.error, rest: () => {} };
  process.exitCode = await withEngine({ otherwise: "read", progress }, async ({ engine }) =>
    print(await work(engine.client)).then(() => 0),
  );
}

function pathOf(name: string): string {
  return `${LIBRARY}/${parseInput(SkillName, name.toLowerCase(), "The skill's name")}`;
}

function told({ name, branch, faults }: Installed): string {
  const done = branch
    ? `${name} is on the branch ${branch}. Tasks have it once that is merged.`
    : `${name} is in your library, and your next task can use it.`;
  return [done, ...faults.map((fault) => oneLine(`Other tools may refuse it: ${fault}`, 1000))].join("\n");
}

export function installCommand(name: string, given: unknown): Promise<void> {
  const { repo, replace } = parseOptions(Options, given);
  return withClient(async (client) => {
    const isKept =
      repo !== undefined &&
      (await client.json(LibraryListing, LIBRARY)).skills.some((skill) => skill.name === name.toLowerCase());
    const path = isKept ? pathOf(name) : `/agent/task/${(await findTask(client, name)).id}/skill`;
    return told(
      await client.json(Installed, `${path}/install`, { body: { repo: repo && placeRepository(repo), replace } }),
    );
  });
}

export function listCommand(given: unknown): Promise<void> {
  const { json } = parseOptions(Options, given);
  return withClient(async (client) => {
    const listing = await client.json(LibraryListing, LIBRARY);
    const rows = table(listing.skills.map(({ name, description }) => [oneLine(name), oneLine(description, 100)]));
    return json
      ? printableJson(listing)
      : rows.join("\n") || "Your library is empty. `proofloop skill new` builds a skill.";
  });
}

export function exportCommand(name: string, place: string | undefined, given: unknown): Promise<void> {
  const [path, query] = [pathOf(name), `?context=${parseOptions(Options, given).context ?? false}`];
  const target = resolve(place ?? name.toLowerCase());
  if (existsSync(target)) throw new Problem("conflict", `${target} is there already. Name a new file or folder.`);
  return withClient(async (client) => {
    if (/\.zip$/i.test(target)) await put(target, await client.bytes(`${path}/zip${query}`), { flag: "wx" });
    else
      for (const file of (await client.json(SentSkill, path + query)).files)
        await put(join(target, file.path), Buffer.from(file.base64, "base64"), {
          flag: "wx",
          mode: file.isExecutable ? 0o777 : 0o666,
        });
    return `Wrote ${target}`;
  });
}

async function contentsOf(path: string): Promise<object> {
  const found = await stat(path);
  if (!found.isDirectory()) {
    if (found.size > MAX_SKILL_BYTES)
      throw new Problem("too_large", `${path} is over ${MAX_SKILL_BYTES / 1024 ** 2} MB. Take something out.`);
    return { zip: await readFile(path, "base64") };
  }
  const files = await filesIn(path, (each) => !/^logs\/.*\.jsonl$/.test(each));
  const sent = files.map(async (file) => ({
    ...file,
    path: `${basename(path)}/${file.path}`,
    base64: await readFile(join(path, file.path), "base64"),
  }));
  return { files: await Promise.all(sent) };
}

export async function importCommand(path: string, given: unknown): Promise<void> {
  const body = {
    ...(await contentsOf(resolve(path)).catch(asPathProblem)),
    replace: parseOptions(Options, given).replace,
  };
  return withClient(async (client) => told(await client.json(Installed, LIBRARY, { body })));
}

export function removeCommand(name: string): Promise<void> {
  const path = pathOf(name);
  return withClient((client) =>
    client.bytes(path, { method: "DELETE", body: {} }).then(() => `${name} is removed from your library.`),
  );
}
