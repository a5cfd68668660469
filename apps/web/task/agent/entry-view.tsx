import type { Checkpoint } from "@proofloop/engine/protocol";
import { CircleX, Clock, Info, Lightbulb, RotateCw, UserRound } from "lucide-react";
import { memo, type ReactNode } from "react";
import { formatDuration } from "../../client/format.ts";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Markdown } from "../../ui/markdown.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import type { Entry } from "../log/transcript.ts";
import { ProofAttempt } from "./proof-card.tsx";
import { ClaimsCard, PlanCard, ReviewCard, WorkCard } from "./submission-cards.tsx";
import { ROW, ToolCard } from "./tool-card.tsx";

const NO_FILES: Checkpoint = new Map();

export function PersonSays({ text, isWaiting = false }: { text: string; isWaiting?: boolean }): ReactNode {
  return (
    <div className="my-2 rounded-lg bg-hover px-3 py-2 first:mt-0">
      <span className="sr-only">You: </span>
      <p>
        <Sentence>{text.trim()}</Sentence>
      </p>
      {isWaiting && (
        <p className="mt-1 flex items-center gap-1.5 text-xs text-muted">
          <Clock className="size-3!" />
          Waiting for the agent to hear it
        </p>
      )}
    </div>
  );
}

function Remark({ icon, children }: { icon: ReactNode; children: string }): ReactNode {
  return (
    <p className="my-1.5 flex gap-2 text-muted *:[svg]:mt-0.75">
      {icon}
      <Sentence>{children}</Sentence>
    </p>
  );
}

interface EntryViewProps {
  entry: Entry;
  isCurrent: boolean;
  /** Given only to entries that name files, so that an edit does not render the others again. */
  files?: Checkpoint;
}

export const EntryView = memo(function EntryView({ entry, isCurrent, files = NO_FILES }: EntryViewProps): ReactNode {
  switch (entry.kind) {
    case "step":
      return (
        <h2 className="caption mt-4 mb-1.5 flex items-center gap-2">
          {entry.label}
          <span className="h-px flex-1 bg-line" />
          <span className="font-normal">{entry.agent ?? "engine"}</span>
        </h2>
      );
    case "text":
      return (
        <div className="my-1.5">
          <Markdown>{entry.text}</Markdown>
        </div>
      );
    case "reasoning":
      return (
        <Disclosure
          className={ROW}
          summary={
            <>
              <Lightbulb className="text-faint" />
              <span className="flex-1">Reasoning</span>
            </>
          }
        >
          <div className="my-1 ml-1.5 border-l pl-3.75 text-muted">
            <Markdown>{entry.text}</Markdown>
          </div>
        </Disclosure>
      );
    case "tool":
      return <ToolCard call={entry} isRunning={isCurrent} />;
    case "retry":
      return (
        <Remark icon={<RotateCw className="text-waiting" />}>
          {`Retry ${entry.attempt} after ${formatDuration(entry.delayMs)}. ${entry.message}`}
        </Remark>
      );
    case "notice":
      return <Remark icon={<Info className="text-faint" />}>{entry.text}</Remark>;
    case "failure":
      return <Remark icon={<CircleX className="text-bad" />}>{entry.text}</Remark>;
    case "decision":
      return <Remark icon={<UserRound className="text-faint" />}>{entry.text}</Remark>;
    case "answer":
    case "message":
      return <PersonSays text={entry.text} isWaiting={isCurrent} />;
    case "plan":
      return <PlanCard key={String(isCurrent)} plan={entry.plan} files={files} isCurrent={isCurrent} />;
    case "work":
      return <WorkCard work={entry.work} />;
    case "review":
      return <ReviewCard review={entry.review} files={files} />;
    case "claims":
      return <ClaimsCard claims={entry.claims} />;
    case "proof":
      return <ProofAttempt proof={entry.proof} attempt={entry.attempt} />;
  }
});
