import { setTimeout } from "node:timers/promises";
import type { Cache } from "../ports/cache.ts";
import { type ProofContext, prove, runBaseline } from "../proof/index.ts";
import type { Proof } from "../protocol/index.ts";
import type { EffectContext } from "../runtime/effect-context.ts";
import { standingProof } from "./standing-proof.ts";

/** Edits come in bursts, and each one would abandon a proof that had only just opened its sandbox. */
const QUIET_MS = 1000;

async function proofContext({ state, parts, resources, record, signal }: EffectContext): Promise<ProofContext> {
  // A check's output is one user's, even where another has the same commit.
  const own = (key: string): string => JSON.stringify([state.owner, key]);
  const { get, set } = parts.store.cache;
  const cache: Cache = { get: (key) => get(own(key)), set: (key, value) => set(own(key), value) };
  return { project: await resources.project(state), cache, watch: record.watch, signal };
}

/** The verdict, but for the one kind of dispute that the executor may yet settle itself. */
function outcomeOf({ verdict, findings }: Proof): string {
  return verdict === "disputed" && findings.some(({ kind }) => kind === "still_failing") ? "still_failing" : verdict;
}

export async function recordBaseline(context: EffectContext): Promise<void> {
  await context.record.commit({ type: "baseline_recorded", run: await runBaseline(await proofContext(context)) });
}

export async function proveAction(context: EffectContext): Promise<void> {
  const standing = standingProof(context.state);
  const proof = standing ? { ...standing, claims: [] } : await proveFiles(context);
  await context.record.commit({ type: "proof_recorded", proof }, { type: "action_ended", outcome: outcomeOf(proof) });
}

export async function proveFiles(context: EffectContext): Promise<Proof> {
  return prove(await proofContext(context), context.state.files);
}

/** Proves the change as the person has left it, while the run waits for their review. */
export async function proveAgain(context: EffectContext): Promise<void> {
  await setTimeout(QUIET_MS, undefined, { signal: context.signal });
  await context.record.commit({ type: "proof_recorded", proof: await proveFiles(context) });
}
