import { type HunkTrial, hunkPlace } from "@proofloop/engine/protocol";
import type { ReactNode } from "react";
import { Disclosure, Output } from "../../ui/disclosure.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import { TEXT_TONES, type Tone } from "../../ui/state.tsx";
import { useWorkbench } from "../workbench-context.ts";
import { TestNames } from "./findings.tsx";

const OUTCOMES: Record<HunkTrial["outcome"], { label: string; tone: Tone }> = {
  defended: { label: "Defended", tone: "good" },
  unnoticed: { label: "No test notices", tone: "waiting" },
  breaks_build: { label: "Build needs it", tone: "neutral" },
  flaky: { label: "Flaky", tone: "waiting" },
  not_tried: { label: "Not tried", tone: "neutral" },
};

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
      <Disclosure className="justify-end px-2" summary={<span className={TEXT_TONES[tone]}>{label}</span>}>
        <div className="col-span-2 space-y-1.5 pr-2 pb-2 text-muted">
          <Sentence>{trial.message}</Sentence>
          <TestNames tests={trial.tests} />
          {trial.output && <Output label={`Output without ${place}`}>{trial.output}</Output>}
        </div>
      </Disclosure>
    </li>
  );
}
