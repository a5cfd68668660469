import type { Status, Verdict } from "@proofloop/engine/protocol";
import { Ban, CircleAlert, CircleCheck, CircleDashed, CircleDot, CircleX, LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { capitalize } from "../client/format.ts";
import { reveal } from "./reveal.ts";
import { Sentence } from "./sentence.tsx";

export type Tone = "good" | "bad" | "waiting" | "running" | "neutral";

export const TEXT_TONES: Record<Tone, string> = {
  good: "text-good",
  bad: "text-bad",
  waiting: "text-waiting",
  running: "text-running",
  neutral: "text-muted",
};

export const VERDICT_TONES: Record<Verdict, Tone> = {
  proven: "good",
  passing: "neutral",
  unchecked: "neutral",
  disputed: "waiting",
  failed: "bad",
};

export function Spinner({ className = "" }: { className?: string }): ReactNode {
  return <LoaderCircle className={`motion-safe:animate-spin ${className}`} />;
}

/** How a state is shown. */
export interface Look {
  label: string;
  tone: Tone;
  icon: ReactNode;
}

const STATUSES: Record<Status, Look> = {
  queued: { label: "Queued", tone: "neutral", icon: <CircleDashed /> },
  planning: { label: "Planning", tone: "running", icon: <Spinner /> },
  executing: { label: "Working", tone: "running", icon: <Spinner /> },
  verifying: { label: "Verifying", tone: "running", icon: <Spinner /> },
  awaiting_approval: { label: "Needs approval", tone: "waiting", icon: <CircleDot /> },
  awaiting_review: { label: "Needs review", tone: "waiting", icon: <CircleDot /> },
  awaiting_input: { label: "Needs input", tone: "waiting", icon: <CircleDot /> },
  complete: { label: "Complete", tone: "good", icon: <CircleCheck /> },
  error: { label: "Stopped", tone: "bad", icon: <CircleX /> },
  cancelled: { label: "Cancelled", tone: "neutral", icon: <Ban /> },
};

export function statusLabel(status: Status): string {
  return STATUSES[status].label;
}

export function Mark({ look: { label, tone, icon } }: { look: Look }): ReactNode {
  return (
    <span className={`inline-flex items-center gap-1.5 text-xs font-medium whitespace-nowrap ${TEXT_TONES[tone]}`}>
      {icon}
      {label}
    </span>
  );
}

export function StatusMark({ status }: { status: Status }): ReactNode {
  return <Mark look={STATUSES[status]} />;
}

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <span
      className={`inline-flex h-4.5 shrink-0 items-center rounded-sm border border-current/25 px-1.5 text-[11px] leading-none font-medium whitespace-nowrap ${TEXT_TONES[tone]}`}
    >
      {children}
    </span>
  );
}

export function VerdictBadge({ verdict }: { verdict: Verdict }): ReactNode {
  return <Badge tone={VERDICT_TONES[verdict]}>{capitalize(verdict)}</Badge>;
}

export function ScriptedBadge(): ReactNode {
  return <Badge>Scripted</Badge>;
}

export function LineCounts({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <span className="inline-flex shrink-0 gap-1.5 font-mono text-[11px]">
      {added > 0 && <span className="text-good">+{added}</span>}
      {removed > 0 && <span className="text-bad">−{removed}</span>}
    </span>
  );
}

export function ErrorNote({ error }: { error: { message: string } | null }): ReactNode {
  if (!error) return null;
  return (
    <div ref={reveal} role="alert" className="flex gap-2 text-left text-bad">
      <CircleAlert className="mt-0.75" />
      <Sentence>{error.message}</Sentence>
    </div>
  );
}
