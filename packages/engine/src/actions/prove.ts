import { setTimeout } from "node:timers/promises";
import { gatesOf } from "../autopilot/gates.ts";
import { violationsOf, withoutSizeLimits } from "../conduct/index.ts";
import { totalTokens } from "../core/budget.ts";
import { previewOf } from "../core/preview.ts";
import type { RunState } from "../core/state.ts";
import { firingsFor } from "../core/triggers.ts";
import type { Cache } from "../ports/cache.ts";
import { comparePages, type ProofContext, prove, runBaseline } from "../proof/index.ts";
import { withViolations } from "../proof/verdict.ts";
import type { EventBody, Proof } from "../protocol/index.ts";
import type { EffectContext } from "../runtime/effect-context.ts";
import { standingProof } from "./standing-proof.ts";

/** Edits come in bursts, and each one would abandon a proof that had only just opened its sandbox. */
const QUIET_MS = 1000;

export async function proofContext({ state, parts, resources, record, signal }: EffectContext): Promise<ProofContext> {
  // A check's output is one user's, even where another has the same commit.
  const own = (key: string): string => JSON.stringify([state.owner, key]);
  const { get, set } = parts.store.cache;
  const cache: Cache = { get: (key) => get(own(key)), set: (key, value) => set(own(key), value) };
  return {
    project: await resources.project(state),
    cache,
    latestPart: resources.latestPart,
    watch: record.watch,
    signal,
  };
}

/** The verdict, but for the one kind of dispute that the executor may yet settle itself. */
function outcomeOf({ errand }: RunState, { verdict, findings, allPassed }: Proof): string {
  // An item's own checks say when it is done, so that they failed before is no excuse.
  if (errand?.duty.hasOwnChecks && !allPassed) return "failed";
  return verdict === "disputed" && findings.some(({ kind }) => kind === "still_failing") ? "still_failing" : verdict;
}

/** A protocol's block is no failing test, and neither is a setup that fails. */
function firings(state: RunState, { findings }: Proof): EventBody[] {
  if (!findings.some(({ kind }) => kind === "check_fails")) return [];
  return firingsFor(state, "test_failure").map((firing) => ({ type: "trigger_fired", firing }));
}

export async function recordBaseline(context: EffectContext): Promise<void> {
  await context.record.commit({ type: "baseline_recorded", run: await runBaseline(await proofContext(context)) });
}

export async function proveAction(context: EffectContext): Promise<void> {
  const { state, resources } = context;
  const standing = standingProof(state);
  const proof = standing ? { ...standing, claims: [] } : await proveFiles(context);
  const rules = state.errand?.duty.gates;
  const gates = rules && (await gatesOf(rules, state, (await resources.project(state)).blobs));
  await context.record.commit(
    { type: "proof_recorded", proof },
    ...(gates ? [{ type: "gates_judged", gates } as const] : []),
    ...firings(state, proof),
    { type: "action_ended", outcome: outcomeOf(state, proof) },
  );
}

export async function proveFiles(context: EffectContext): Promise<Proof> {
  const { state } = context;
  const proving = await proofContext(context);
  const checked = await prove(proving, state.files);
  const preview = previewOf(state);
  const hasPages = preview.pages.length > 0 && state.files.size > 0 && checked.verdict !== "failed";
  const proof = hasPages ? { ...checked, visual: await comparePages(proving, preview, state.files) } : checked;
  const protocols = state.prepared?.protocols;
  if (!protocols) return proof;
  const violations = await violationsOf(state.swarm ? withoutSizeLimits(protocols) : protocols, {
    steps: [...state.files.values()],
    checks: proof.checks,
    tokensUsed: totalTokens(state.usage),
    blobs: proving.project.blobs,
  });
  return withViolations(proof, violations);
}

/** Proves the change as the person has left it, while the run waits for their review. */
export async function proveAgain(context: EffectContext): Promise<void> {
  await setTimeout(QUIET_MS, undefined, { signal: context.signal });
  await context.record.commit({ type: "proof_recorded", proof: await proveFiles(context) });
}
