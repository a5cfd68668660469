import type { HunkTrial } from "@proofloop/engine/protocol";
import { ChevronRight, CircleDashed, Dices, Hammer, Pilcrow, ShieldAlert, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Output } from "../../ui/output.tsx";
import { Sentence } from "../../ui/sentence.tsx";

export const OUTCOMES = {
  defended: { label: "Defended", Icon: ShieldCheck, tone: "text-good" },
  unnoticed: { label: "No test notices", Icon: ShieldAlert, tone: "text-waiting" },
  breaks_build: { label: "The build needs it", Icon: Hammer, tone: "text-muted" },
  flaky: { label: "Flaky", Icon: Dices, tone: "text-waiting" },
  not_tried: { label: "Not tried", Icon: CircleDashed, tone: "text-faint" },
} satisfies Record<HunkTrial["outcome"], unknown>;
const COSMETIC = { label: "Needs no test", Icon: Pilcrow, tone: "text-faint" };

export function TrialMark({
  trial,
  isOpen,
  onToggle,
}: {
  trial: HunkTrial;
  isOpen: boolean;
  onToggle(): void;
}): ReactNode {
  const { label, Icon, tone } = trial.cosmetic ? COSMETIC : OUTCOMES[trial.outcome];
  const [test, ...others] = trial.outcome === "defended" ? trial.tests : [];
  return (
    <button
      type="button"
      aria-expanded={isOpen}
      title={trial.message}
      onClick={onToggle}
      className="flex h-6 min-w-0 items-center gap-1.5 rounded-md px-1.5 text-xs whitespace-nowrap hover:bg-hover"
    >
      <Icon className={tone} />
      <span className="truncate text-faint">
        {trial.whole === "mode" && "The new mode: "}
        <span className={`font-medium ${tone}`}>{label}</span>
        {test !== undefined && ` by “${test}”${others.length > 0 ? " and others" : ""}`}
      </span>
      <ChevronRight className={`size-3! text-faint ${isOpen ? "rotate-90" : ""}`} />
    </button>
  );
}

export function TrialEvidence({ trial: { message, tests, output } }: { trial: HunkTrial }): ReactNode {
  return (
    <div className="space-y-2 pt-0.5 pr-2 pb-2.5 pl-7 text-xs text-muted">
      <p>
        <Sentence>{message}</Sentence>
      </p>
      {tests.length > 0 && (
        <ul aria-label="Tests that failed without it" className="list-disc pl-4 font-mono wrap-anywhere">
          {[...new Set(tests)].map((test) => (
            <li key={test}>{test}</li>
          ))}
        </ul>
      )}
      {output.trim() !== "" && <Output label="What the check printed without it">{output}</Output>}
    </div>
  );
}
