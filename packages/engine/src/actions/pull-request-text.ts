import { titleOf } from "../core/title.ts";
import {
  type CheckedClaim,
  type CheckResult,
  type Finding,
  type Proof,
  shortened,
  type Verdict,
  withoutControls,
} from "../protocol/index.ts";

/** GitHub takes 65,536 characters. Counting bytes is safe however it counts them. */
const MAX_BODY_BYTES = 60_000;
const MAX_SUMMARY_CHARACTERS = 3000;
const MAX_LINE_CHARACTERS = 500;
const MAX_NAMED_TESTS = 5;
const CUT = "The rest is too long for GitHub. The task's page has all of it.";

const MEANINGS: Record<Verdict, string> = {
  proven: "The checks pass with this change, and at least one fails without it.",
  passing: "The checks pass with this change, but none fails without it.",
  disputed: "A check still fails, or a test of the base fails or no longer runs. Read the findings first.",
  unchecked: "No check ran on this change.",
  failed: "A check fails with this change.",
};

function ticksAround(text: string, fewest: number): string {
  return "`".repeat(Math.max(fewest, ...(text.match(/`+/g) ?? []).map((run) => run.length + 1)));
}

// Code is the one place where GitHub renders no markup, mentions no one and closes no issue.
function span(text: string): string {
  const line = shortened(text.replace(/[\s\p{Cc}]+/gu, " ").trim(), MAX_LINE_CHARACTERS).replace(/`{4,}/g, "```");
  const ticks = ticksAround(line, 1);
  return `${ticks} ${line} ${ticks}`;
}

function block(text: string): string {
  const lines = shortened(withoutControls(text).trim(), MAX_SUMMARY_CHARACTERS).replace(/`{4,}/g, "```");
  const ticks = ticksAround(lines, 3);
  return `${ticks}text\n${lines}\n${ticks}`;
}

function checkItem({ command, passed, flaky, tests }: CheckResult): string {
  const counts = tests ? ` (${tests.passed} passed, ${tests.failed} failed, ${tests.skipped} skipped)` : "";
  return `- ${passed ? "Passed" : "Failed"}${flaky ? " on a second try" : ""}: ${span(command)}${counts}`;
}

function findingItem({ message, tests }: Finding): string {
  const named = tests.slice(0, MAX_NAMED_TESTS).map((name) => `  - Test: ${span(name)}`);
  const more = tests.length > named.length ? [`  - and ${tests.length - named.length} more`] : [];
  return [`- ${span(message)}`, ...named, ...more].join("\n");
}

function claimItem({ claim, verified, evidence }: CheckedClaim): string {
  return `- ${verified ? "Verified" : "Not verified"}: ${span(claim)}\n  - Evidence: ${span(evidence)}`;
}

function section(heading: string, items: string[]): string[] {
  return items.length > 0 ? [`\n### ${heading}\n`, ...items] : [];
}

/** A zero-width space keeps a name in it from being a mention. */
export function pullRequestTitle(message: string): string {
  return titleOf(message).replace(/\B@/g, "@\u200b");
}

export function pullRequestBody(
  proof: Proof,
  { summary, commit, isPersons }: { summary: string; commit: string; isPersons?: boolean },
): string {
  const pieces = [
    `## Proof: ${proof.verdict}\n`,
    `${MEANINGS[proof.verdict]} This covers commit ${commit}, and no later one.`,
    ...section(isPersons ? "Description" : "The agent's summary", summary.trim() ? [block(summary)] : []),
    ...section("Checks, run by Proofloop", proof.checks.map(checkItem)),
    ...section("Findings", proof.findings.map(findingItem)),
    ...section("Claims, judged by a model", proof.claims.map(claimItem)),
  ];
  let bytes = 0;
  const fitting = pieces.filter((piece) => {
    bytes += Buffer.byteLength(piece) + 1;
    return bytes <= MAX_BODY_BYTES;
  });
  return [...fitting, ...(fitting.length < pieces.length ? [`\n${CUT}`] : [])].join("\n");
}
