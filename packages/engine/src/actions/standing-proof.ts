import type { RunState } from "../core/state.ts";
import type { Proof } from "../protocol/index.ts";
import { checkpointHash } from "../support/checkpoint-hash.ts";

/** The run's proof, if it did not fail and covers exactly the present change. */
export function standingProof({ proof, files }: RunState): Proof | null {
  return proof && proof.verdict !== "failed" && proof.checkpoint === checkpointHash(files) ? proof : null;
}
