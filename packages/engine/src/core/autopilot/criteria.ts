import { evaluate } from "@marcbachmann/cel-js";
import { type Criterion, messageOf, type Role } from "../../protocol/index.ts";
import type { RunState } from "../state.ts";

/** What each agent's pass criteria may name, with a value of the right type. `docs/autopilot.md` explains each. */
const FACTS = {
  orchestrator: { action: "", note: "" },
  ideation: { title: "", summary: "", questions: 0 },
  spec: { text: "", sections: [""], checkboxes: 0, requirements: 0, unnumbered_requirements: 0, cites_idea: false },
  task: { items: 0, unlinked_requirements: 0, items_without_checks: 0 },
  build: { verdict: "", checks_pass: false, changed_files: 0, has_own_checks: false, is_recurring: false },
  research: { sources: 0, unread_sources: 0, misquoted_sources: 0 },
  qa: { claims: 0, claims_without_evidence: 0, recommendations: 0 },
} satisfies Record<Role, object>;

export type Facts<Of extends Role> = (typeof FACTS)[Of];

/** Null when the condition can be worked out for that agent, and gives true or false. */
export function faultOfCriterion(role: Role, { when }: Criterion): string | null {
  const known = `It may use: ${Object.keys(FACTS[role]).join(", ")}.`;
  try {
    return typeof evaluate(when, FACTS[role]) === "boolean" ? null : `"${when}" is neither true nor false. ${known}`;
  } catch (error) {
    return `"${when}" is not a condition (${messageOf(error).split("\n")[0]}). ${known}`;
  }
}

function isMet({ when }: Criterion, facts: object): boolean {
  try {
    return evaluate(when, { ...facts }) === true;
  } catch {
    // Such as an index past a list's end, which only these very facts bring about.
    return false;
  }
}

export function unmet(criteria: Criterion[], facts: Facts<Role>): string[] {
  return criteria.filter((criterion) => !isMet(criterion, facts)).map(({ message }) => message);
}

export function buildFacts({ proof, files, errand }: RunState): Facts<"build"> {
  return {
    verdict: proof?.verdict ?? "unchecked",
    checks_pass: proof?.allPassed ?? false,
    changed_files: files.size,
    has_own_checks: errand?.duty.hasOwnChecks ?? false,
    is_recurring: errand?.duty.isRecurring ?? false,
  };
}
