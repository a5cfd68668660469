import type { EventOf, HunkTrial, Proof } from "../protocol/index.ts";
import type { RunState } from "./state.ts";

/** A run with no checkpoint has never changed a file, and a proof with none was made under other commands. */
export function isStale(proof: Proof, { checkpoint }: RunState): boolean {
  return proof.checkpoint === "" || (checkpoint !== null && proof.checkpoint !== checkpoint);
}

export function currentProof(state: RunState): Proof | null {
  return state.proof && !isStale(state.proof, state) ? state.proof : null;
}

/** A person who edits during the review sees the proof catch up, with no agent in between. */
export function isProvingAgain(state: RunState): boolean {
  return state.wait?.kind === "review" && state.isEditedSinceProof && !currentProof(state);
}

/** The seconds for which hunks should now be under trial, or 0. */
export function hunkSeconds(state: RunState): number {
  const proof = currentProof(state);
  if (!proof?.allPassed || state.files.size === 0) return 0;
  if (state.hunksRequest) return state.hunksRequest.seconds;
  return state.wait?.kind === "review" && !proof.hunks?.done ? (state.options.hunk_seconds ?? 0) : 0;
}

export function recordProof(state: RunState, { proof, seq }: EventOf<"proof_recorded">): RunState {
  // Approving a dispute overrules it, so an approval that was given before this one came must not count.
  const wait = state.wait && proof.verdict === "disputed" ? { ...state.wait, id: `wait-${seq}` } : state.wait;
  const isEditedSinceProof = state.isEditedSinceProof && isStale(proof, state);
  return { ...state, proof, wait, hunksRequest: null, isEditedSinceProof };
}

export function recordTrials(state: RunState, { checkpoint, trials, done }: EventOf<"hunks_tried">): RunState {
  const { proof } = state;
  if (proof?.checkpoint !== checkpoint) return state;
  const keyOf = ({ path, index }: HunkTrial): string => `${index} ${path}`;
  const all = new Map([...(proof.hunks?.trials ?? []), ...trials].map((trial) => [keyOf(trial), trial]));
  return {
    ...state,
    proof: { ...proof, hunks: { trials: [...all.values()], done } },
    hunksRequest: done ? null : state.hunksRequest,
  };
}

/** A proof under other commands, or on another base, says nothing about these. */
export function withoutProof(state: RunState): RunState {
  return { ...state, baseline: null, proof: state.proof && { ...state.proof, checkpoint: "" } };
}
