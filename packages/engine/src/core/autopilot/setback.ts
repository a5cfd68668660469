import { startOf } from "../../protocol/index.ts";
import { allowance } from "../budget.ts";
import type { RunState } from "../state.ts";
import { buildFacts, unmet } from "./criteria.ts";

const REASON_CHARACTERS = 1000;

function joined(sentences: string[]): string {
  return startOf(sentences.join(" "), REASON_CHARACTERS);
}

function proofReason({ proof, errand }: RunState): string {
  const failed = errand?.duty.hasOwnChecks ? proof?.checks.filter(({ passed }) => !passed) : [];
  // An item's own checks are meant to fail on the base, which is most of what a finding would say.
  if (failed?.length)
    return joined(
      failed.map(({ command, failing }) => `\`${command}\` does not pass${failing[0] ? `: ${failing[0]}` : ""}.`),
    );
  const findings = proof?.findings.slice(0, 2) ?? [];
  return joined(findings.map(({ message, tests }) => (tests[0] ? `${message} First: ${tests[0]}.` : message)));
}

/** Why the workflow itself sends the work back, by how the step before ended. Null where it doesn't. */
export function refusalOf(run: RunState, outcome: string | undefined): string | null {
  if (outcome === "failed" || outcome === "still_failing") return proofReason(run);
  if (outcome === "rejected") return joined(run.review?.issues.map(({ path, message }) => `${path}: ${message}`) ?? []);
  if (outcome !== "refuted") return null;
  const refuted = run.proof?.claims.filter(({ verified }) => !verified) ?? [];
  return joined(refuted.map(({ claim, evidence }) => `"${claim}" was refuted: ${evidence}`));
}

function isAgentSpent(run: RunState): boolean {
  const allowed = run.visit?.briefed ? allowance(run, run.visit) : null;
  return allowed !== null && "exceeded" in allowed && allowed.of === "agent";
}

/** Why a run that has ended falls short in a way that its agent may yet mend. */
export function setbackOf(run: RunState): string | null {
  const { errand, ended, error } = run;
  if (!errand) return null;
  if (ended === "cancelled") return errand.halt === "stuck" ? "The agent made no progress, and was stopped." : null;
  if (ended === "complete")
    return (errand.duty.role === "build" && joined(unmet(errand.duty.pass, buildFacts(run)))) || null;
  if (ended !== "error" || !error) return null;
  if (error.code === "proof_failed") return proofReason(run);
  const isOwnFault = error.code === "stuck" || (error.code === "budget_exceeded" && isAgentSpent(run));
  // The rest of the message tells a person how to go on.
  return isOwnFault ? error.message.replace(/(?<=\.) .*/s, "") : null;
}
