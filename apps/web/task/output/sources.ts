import { type CommandSource, type Proof, ProofRunName } from "@proofloop/engine/protocol";
import type { Output } from "../log/output.ts";
import { RUN_NAMES } from "../run-names.ts";

export const SOURCES: { source: CommandSource; label: string; meaning: string }[] = [
  { source: "agent", label: "Agent", meaning: "Commands that the agents ran" },
  { source: "setup", label: "Setup", meaning: "Setting up the agents' workspace" },
  { source: "hook", label: "Hooks", meaning: "The repository's hooks" },
  ...ProofRunName.options.map((source) => ({ source, label: `Proof ${source}`, meaning: RUN_NAMES[source] })),
];

/** Run D is meant to fail, so a verdict is about run B, unless it is the old tests that fail. */
function decidingRun(proof: Proof | null): CommandSource {
  return proof?.verdict === "disputed" && proof.findings.some(({ kind }) => kind === "base_tests_fail") ? "C" : "B";
}

/** What to show while the person has chosen nothing. */
export function followedSource({ running, latest }: Output, proof: Proof | null): CommandSource {
  const isProofOver = Object.keys(running).length === 0 && (latest === "C" || latest === "D");
  return (isProofOver ? decidingRun(proof) : latest) ?? "agent";
}
