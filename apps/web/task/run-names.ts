import type { ProofRunName } from "@proofloop/engine/protocol";

export const RUN_NAMES: Record<ProofRunName, string> = {
  A: "Before the change",
  B: "With the change",
  C: "New code, old tests",
  D: "Old code, new tests",
};
