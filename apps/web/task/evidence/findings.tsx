import type { CheckResult, Finding, Proof, ProofRunName } from "@proofloop/engine/protocol";
import type { ReactNode } from "react";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import { FailureOutput } from "./failure-output.tsx";

const TESTS_NAMED = 5;

/** The run whose failure a finding rests on. */
const WITNESSES: Partial<Record<Finding["kind"], ProofRunName>> = {
  fixes_failure: "A",
  setup_fails: "B",
  check_fails: "B",
  still_failing: "B",
  base_tests_fail: "C",
  coverage_only: "C",
  new_tests_notice: "D",
  import_failure_only: "D",
};

function failureBehind({ kind, message }: Finding, { runs }: Proof): CheckResult | undefined {
  const run = runs.find(({ name }) => name === WITNESSES[kind]);
  return run?.failedSetup ?? run?.checks.find(({ passed, command }) => !passed && message.includes(`\`${command}\``));
}

export function TestNames({ tests }: { tests: string[] }): ReactNode {
  return (
    <ul className="mt-1 border-l border-edge pl-2.5 text-xs wrap-anywhere empty:hidden">
      {[...new Set(tests.slice(0, TESTS_NAMED))].map((test) => (
        <li key={test} className="font-mono">
          {test}
        </li>
      ))}
      {tests.length > TESTS_NAMED && <li className="text-faint">and {tests.length - TESTS_NAMED} more</li>}
    </ul>
  );
}

function FindingView({ finding, failure }: { finding: Finding; failure: CheckResult | undefined }): ReactNode {
  const sentence = (
    <span className="min-w-0 flex-1">
      <Sentence>{finding.message}</Sentence>
    </span>
  );
  return (
    <li className="text-muted">
      {failure ? (
        <Disclosure className="rounded-sm pr-2" summary={sentence}>
          <div className="mt-1">
            <FailureOutput check={failure} />
          </div>
        </Disclosure>
      ) : (
        sentence
      )}
      <TestNames tests={finding.tests} />
    </li>
  );
}

export function Findings({ proof }: { proof: Proof }): ReactNode {
  return (
    <ul aria-label="Findings" className="space-y-2 empty:hidden">
      {proof.findings.map((finding) => (
        <FindingView key={finding.message} finding={finding} failure={failureBehind(finding, proof)} />
      ))}
    </ul>
  );
}
