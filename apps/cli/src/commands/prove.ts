import { resolve } from "node:path";
import { prove, resolveSettings } from "@proofloop/engine";
import { HunkSeconds, Problem, type Proof, type Verdict } from "@proofloop/engine/protocol";
import { openRepositories, readConfig } from "@proofloop/worker";
import { listenForStop } from "../lifetime.ts";
import { currentCheckout } from "../repository.ts";
import { print, printableJson } from "../terminal.ts";
import { reportOnHunks } from "./prove-hunks.ts";
import { describeProof, describeSettings, watchOnStderr } from "./prove-report.ts";

interface ProveOptions {
  repo?: string;
  setup?: string;
  check?: string[];
  hunkSeconds: string;
  json?: boolean;
}

const EXIT_CODES: Record<Verdict, number> = { proven: 0, passing: 0, failed: 1, disputed: 3, unchecked: 3 };

function secondsIn(text: string): number {
  const seconds = HunkSeconds.safeParse(/^\d+$/.test(text) ? Number(text) : null);
  if (seconds.success) return seconds.data;
  throw new Problem(
    "invalid_input",
    `--hunk-seconds takes a whole number from 0 to ${HunkSeconds.maxValue}, not "${text}".`,
  );
}

async function proveRevisions(
  { base, head }: { base: string; head: string | null },
  options: ProveOptions,
  signal: AbortSignal,
): Promise<Proof> {
  const seconds = secondsIn(options.hunkSeconds);
  const { repositories, cache, close } = await openRepositories(readConfig(process.env));
  try {
    const request = { repo: resolve(options.repo ?? (await currentCheckout()) ?? "."), branch: base };
    await repositories.check(request);
    const pinned = await repositories.pin(request, signal);
    const overrides = { setup: options.setup, checks: options.check?.length ? options.check : undefined };
    const project = await repositories.open(pinned.base, (tree) => resolveSettings(tree, overrides));
    try {
      const changes = await project.changesIn(head);
      const notes = [...describeSettings(project.settings, changes.length), ...(await project.missingParts())];
      if (head !== null && changes.length === 0) notes.push(`${head} has the same files as ${base}.`);
      process.stderr.write(`${notes.join("\n")}\n`);
      const checkpoint = new Map(changes.map((change) => [change.path, change]));
      const proof = await prove({ project, cache, watch: watchOnStderr, signal }, checkpoint);
      if (seconds === 0 || !proof.allPassed || checkpoint.size === 0) return proof;
      return { ...proof, hunks: await reportOnHunks({ project: async () => project, seconds, signal }, checkpoint) };
    } finally {
      await project.close();
    }
  } finally {
    await close();
  }
}

/** `proofloop prove`. Gives the exit code. */
export async function proveCommand(base: string, head: string | undefined, options: ProveOptions): Promise<number> {
  const { signal, told } = listenForStop();
  try {
    const proof = await proveRevisions({ base, head: head ?? null }, options, signal);
    await print(options.json ? printableJson(proof) : describeProof(proof));
    return signal.aborted ? told : EXIT_CODES[proof.verdict];
  } catch (error) {
    if (!signal.aborted) throw error;
    process.stderr.write("Stopped before a verdict.\n");
    return told;
  }
}
