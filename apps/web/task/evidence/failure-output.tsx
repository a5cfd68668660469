import { type CheckResult, firstFailureIn } from "@proofloop/engine/protocol";
import type { ReactNode } from "react";
import { Output } from "../../ui/output.tsx";

/** From the first failure on, which may lie below hundreds of passing tests. */
export function FailureOutput({ check: { command, output } }: { check: CheckResult }): ReactNode {
  return <Output label={`Failure of ${command}`}>{output.slice(Math.max(firstFailureIn(output), 0))}</Output>;
}
