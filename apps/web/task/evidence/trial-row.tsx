import { type HunkTrial, hunkPlace } from "@proofloop/engine/protocol";
import type { ReactNode } from "react";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Output } from "../../ui/output.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import { OUTCOMES } from "../review/trial-mark.tsx";
import { useWorkbench } from "../workbench-context.ts";
import { TestNames } from "./findings.tsx";

export function TrialRow({ trial }: { trial: HunkTrial }): ReactNode {
  const { open } = useWorkbench();
  const { label, tone } = OUTCOMES[trial.outcome];
  const place = hunkPlace(trial);
  return (
    <li className="grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-2 pl-2">
      <button
        type="button"
        className="link min-h-6 text-left font-mono text-muted wrap-anywhere"
        onClick={() => open(trial.path, { line: trial.hunk.newStart })}
      >
        {place}
      </button>
      <Disclosure className="justify-end px-2" summary={<span className={tone}>{label}</span>}>
        <div className="col-span-2 space-y-1.5 pr-2 pb-2 text-muted">
          <Sentence>{trial.message}</Sentence>
          <TestNames tests={trial.tests} />
          {trial.output && <Output label={`Output without ${place}`}>{trial.output}</Output>}
        </div>
      </Disclosure>
    </li>
  );
}
