import type { ScriptedReply, SeenRequest } from "@proofloop/engine/testing/models/index.ts";
import { type Cast, call, calls, heardIn, turnOf } from "./agents.ts";

export const SUBJECT = "How we check a carrier's invoice before we pay it";
export const NAME = "freight-invoices";
export const REMARK = "Small ones too.\nAsk the depot when in doubt.";

export const sections = (parts: Record<string, string>): ScriptedReply =>
  calls(
    call("submit_sections", {
      text: Object.entries(parts)
        .map(([name, text]) => `=== ${name} ===\n${text}`)
        .join("\n\n"),
    }),
  );

const PLAN = `## Thresholds
Score: 5
Researched: yes
Reason: Firms differ in what they let through.`;

const QUESTIONS = `## Q1: Is an invoice ever paid without a check?
This decides whether the skill has a short way.
- [ ] Never (recommended)
- [ ] Below a limit

## Q2: Which invoices get a check?
Checking all of them catches small, repeated errors.
- [ ] Only those above 500 euros
- [ ] All of them (recommended)

## Q3: What do you compare an invoice with?
Choose any.
- [ ] The rate card (recommended)
- [ ] The delivery note (recommended)
- [ ] Last month's invoice`;

const REFINEMENT = `## Q2.1: How far may the fuel surcharge be off?
- [ ] 2% (recommended)
- [ ] Not at all`;

const DECISIONS = `## D1: Check everything
Decision: Every invoice is compared with the rate card and the delivery note.
From: Q1, Q2, Q3

## D2: Fuel surcharge
Decision: Dispute a surcharge that is over 2% off.
From: Q2.1`;

const TESTS = `## T1: A high surcharge
Prompt: A carrier invoice has a fuel surcharge 3% above the rate card. Do we pay?
Expect: It is disputed.
Uses skill: yes

## T2: Another field
Prompt: Refactor the date parser and run its tests.
Expect: Nothing about freight.
Uses skill: no`;

export function skillText(
  description = "Checks a carrier's freight invoice against the rate card. Use before paying one.",
): string {
  return `---
name: ${NAME}
description: "${description}"
---

Compare every invoice with the rate card and the delivery note. For surcharges, read [the limits](references/limits.md).

End your answer like this:

\`\`\`
=== VERDICT ===
pay or dispute
\`\`\``;
}

function evaluate(request: SeenRequest): ScriptedReply {
  const clashes = /\[x\] Never.*\[x\] Only those above/s.test(heardIn(request));
  const contradictions = clashes
    ? [{ questions: ["Q1", "Q2"], reason: "An invoice of 400 euros would be paid unchecked." }]
    : [];
  const summary = clashes ? "Two of your answers clash." : "These are enough to go on with.";
  return sections({ EVALUATION: JSON.stringify({ ready: !clashes, summary, gaps: [], contradictions }) });
}

const STEPS = {
  "RESEARCH PLAN": (request: SeenRequest) =>
    [
      calls(
        call("delegate", {
          tasks: ["Thresholds", "Documents"].map((name) => ({ name, prompt: `Look into: ${name}` })),
        }),
      ),
      sections({ "RESEARCH PLAN": PLAN }),
      sections({ "RESEARCH PLAN": PLAN, CLARIFICATIONS: QUESTIONS }),
    ][turnOf(request)],
  EVALUATION: evaluate,
  REFINEMENTS: (request: SeenRequest) =>
    sections({ REFINEMENTS: heardIn(request).includes("Q2.1") ? "None" : REFINEMENT }),
  DECISIONS: () => sections({ DECISIONS }),
  "SKILL.md": () =>
    sections({ "SKILL.md": skillText(), "references/limits.md": "Dispute a fuel surcharge that is over 2% off." }),
  "VALIDATION LOG": () =>
    sections({
      "VALIDATION LOG": "## D1\nResult: pass\nEvidence: Compare every invoice.",
      "TEST PROMPTS": TESTS,
      "COMPANION SKILLS": "## carrier-disputes\nWhy: Writing to the carrier is other work.",
    }),
};

/** Which step asks, by the first section that it is to hand in. */
export function stepOf({ system }: SeenRequest): string | undefined {
  return /such as === (.+?) ===/.exec(system)?.[1];
}

/** The agents of a build. The research forgets a section once, and the evaluator finds a real contradiction. */
export function builderCast(
  changes: Partial<Record<keyof typeof STEPS, (request: SeenRequest) => ScriptedReply>> = {},
): Cast {
  const steps: Record<string, (request: SeenRequest) => ScriptedReply | undefined> = { ...STEPS, ...changes };
  const aside = ({ system, messages }: SeenRequest): string => {
    if (messages[0]?.text.startsWith("Look into")) return "Practice varies.";
    return system.includes("over 2% off") ? "**Dispute it.** The limit is 2%." : "That depends on your contract.";
  };
  return {
    builder: [(request) => steps[stepOf(request) ?? ""]?.(request) ?? {}],
    summariser: [(request) => ({ text: aside(request) })],
  };
}

/** All that models were told, in an order that does not depend on which sub-agent was quicker. */
export function promptsOf(requests: SeenRequest[]): string[] {
  return requests.map((request) => JSON.stringify([request.system, request.toolNames, heardIn(request)])).sort();
}
