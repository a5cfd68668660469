import { rmSync } from "node:fs";
import { join } from "node:path";
import type { BaseTree } from "../ports/workspace.ts";
import type { Checkpoint, Finding, Proof } from "../protocol/index.ts";
import { blobId } from "../support/blob-id.ts";
import { memoryCache } from "../support/memory.ts";
import { type Files, temporaryRepository, writeFiles } from "../testing/folders.ts";
import { openTestProject } from "../testing/projects.ts";
import { type ProofContext, prove, resolveSettings } from "./index.ts";

export type TrialOverrides = Parameters<typeof resolveSettings>[1];

/** A base commit that needs no repository. */
export function memoryTree(files: Files): BaseTree {
  const held = new Map(Object.entries(files).map(([path, content]) => [path, Buffer.from(content)]));
  return {
    files: new Map([...held].map(([path, bytes]) => [path, { blob: blobId(bytes), mode: "100644" }])),
    read: async (path) => held.get(path) ?? null,
  };
}

/** A real repository and project. `commands` fills with what the proof runs, each after its run's name. */
export async function openTrial(
  base: Files,
  overrides: TrialOverrides = {},
): Promise<{ repo: string; context: ProofContext; commands: string[] }> {
  const repo = temporaryRepository(base);
  const project = await openTestProject(repo, await resolveSettings(memoryTree(base), overrides));
  const commands: string[] = [];
  const watch: ProofContext["watch"] = (run) => async (line) => {
    commands.push(`${run} ${line}`);
    return { output() {}, async end() {} };
  };
  return { repo, commands, context: { project, cache: memoryCache(), watch, signal: new AbortController().signal } };
}

/** In `edits`, null deletes a file. */
export async function openChange(
  base: Files,
  edits: Record<string, string | null>,
  overrides: TrialOverrides = {},
): Promise<{ context: ProofContext; checkpoint: Checkpoint }> {
  const { repo, context } = await openTrial(base, overrides);
  for (const [path, content] of Object.entries(edits)) {
    if (content === null) rmSync(join(repo, path));
    else writeFiles(repo, { [path]: content });
  }
  const changes = await context.project.changesIn(null);
  return { context, checkpoint: new Map(changes.map((change) => [change.path, change])) };
}

export async function proofOf(...change: Parameters<typeof openChange>): Promise<Proof> {
  const { context, checkpoint } = await openChange(...change);
  return prove(context, checkpoint);
}

export function findingOf({ findings }: Proof, kind: Finding["kind"]): Finding | undefined {
  return findings.find((finding) => finding.kind === kind);
}
