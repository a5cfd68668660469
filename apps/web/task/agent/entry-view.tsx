import type { Checkpoint } from "@proofloop/engine/protocol";
import {
  CircleX,
  Cpu,
  FoldVertical,
  GitFork,
  GitMerge,
  Info,
  Lightbulb,
  RotateCw,
  Shuffle,
  Split,
  TriangleAlert,
  Undo2,
  UserRound,
} from "lucide-react";
import Link from "next/link";
import { memo, type ReactNode } from "react";
import { formatDuration } from "../../client/format.ts";
import { Markdown } from "../../ui/markdown.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import type { Entry } from "../log/entries.ts";
import { MailView } from "../swarm/mail-view.tsx";
import { NewsLine } from "../swarm/news-line.tsx";
import { UnitCheckCard } from "../swarm/unit-checks.tsx";
import { HandOffCard } from "../team/hand-off-card.tsx";
import { EditCard } from "./edit-card.tsx";
import { PersonSays } from "./person-says.tsx";
import { ProofAttempt } from "./proof-card.tsx";
import { Folded, HookRemark, PassedOver, Remark } from "./remarks.tsx";
import { ClaimsCard, PlanCard, ReportCard, ReviewCard, WorkCard } from "./submission-cards.tsx";
import { ToolCards } from "./tool-card.tsx";

const NO_FILES: Checkpoint = new Map();

/** Each of the optional ones is given only to the entries that it concerns, so that the others are not drawn again. */
interface EntryViewProps {
  taskId: string;
  entry: Entry;
  /** For the message that is unheard, and the plan that holds. */
  isCurrent?: boolean;
  runningId?: string;
  files?: Checkpoint;
  hasUnits?: boolean;
}

function Body({
  taskId,
  entry,
  isCurrent = false,
  runningId,
  files = NO_FILES,
  hasUnits = false,
}: EntryViewProps): ReactNode {
  switch (entry.kind) {
    case "step":
      return (
        <h2 className="caption mt-4 mb-1.5 flex items-center gap-2">
          <span className="min-w-0 wrap-anywhere">{entry.label}</span>
          <span className="h-px flex-1 bg-line" />
          <span className="font-normal whitespace-nowrap">{entry.aside}</span>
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
        <Folded icon={<Lightbulb className="text-faint" />} title="Reasoning">
          <Markdown>{entry.text}</Markdown>
        </Folded>
      );
    case "aside":
      return (
        <Folded icon={<Split className="text-faint" />} title={entry.title}>
          <Markdown>{entry.text}</Markdown>
        </Folded>
      );
    case "too_long":
      return (
        <Folded icon={<Info className="text-faint" />} title="The provider found a request too long">
          <Sentence>{entry.text}</Sentence>
        </Folded>
      );
    case "summary":
      return (
        <Folded icon={<FoldVertical className="text-faint" />} title="Started afresh from a summary, to fit the window">
          <Markdown>{entry.text}</Markdown>
        </Folded>
      );
    case "faults":
      return <PassedOver faults={entry.faults} />;
    case "hook":
      return <HookRemark report={entry.report} />;
    case "model":
      return <Remark icon={<Cpu className="text-faint" />}>{entry.text}</Remark>;
    case "fallback":
      return <Remark icon={<Shuffle className="text-waiting" />}>{entry.text}</Remark>;
    case "tools":
      return <ToolCards calls={entry.calls} runningId={runningId} />;
    case "retry": {
      const delay = entry.delayMs > 0 ? ` after ${formatDuration(entry.delayMs)}` : "";
      return (
        <Remark
          icon={<RotateCw className="text-waiting" />}
        >{`Retry ${entry.attempt}${delay}. ${entry.message}`}</Remark>
      );
    }
    case "notice":
      return <Remark icon={<Info className="text-faint" />}>{entry.text}</Remark>;
    case "failure":
      return <Remark icon={<CircleX className="text-bad" />}>{entry.text}</Remark>;
    case "warning":
      return <Remark icon={<TriangleAlert className="text-waiting" />}>{entry.text}</Remark>;
    case "merged":
      return <Remark icon={<GitMerge className="text-good" />}>{entry.text}</Remark>;
    case "news":
      return <NewsLine news={entry.news} />;
    case "hand_off":
      return <HandOffCard handOff={entry.handOff} isBoxed />;
    case "mail":
      return <MailView mail={entry.mail} isBoxed />;
    case "check":
      return <UnitCheckCard check={entry.check} />;
    case "decision":
      return <Remark icon={<UserRound className="text-faint" />}>{entry.text}</Remark>;
    case "edit":
      return <EditCard edit={entry.edit} />;
    case "rewind":
      return (
        <Remark icon={<Undo2 className="text-faint" />}>
          {`You rewound to “${entry.label}”. The agents have forgotten what came after it.`}
        </Remark>
      );
    case "fork":
      return (
        <Remark icon={<GitFork className="text-faint" />}>
          Forked from{" "}
          <Link href={`/tasks/${entry.from.id}`} prefetch={false} className="link text-ink">
            {entry.from.name}
          </Link>
        </Remark>
      );
    case "answer":
      return <PersonSays taskId={taskId} message={entry} />;
    case "message":
      return <PersonSays taskId={taskId} message={entry.message} isWaiting={isCurrent} />;
    case "plan":
      return (
        <PlanCard key={String(isCurrent)} plan={entry.plan} files={files} isCurrent={isCurrent} hasUnits={hasUnits} />
      );
    case "work":
      return <WorkCard work={entry.work} />;
    case "report":
      return <ReportCard text={entry.text} />;
    case "review":
      return <ReviewCard review={entry.review} files={files} isAdvice={entry.isAdvice} />;
    case "claims":
      return <ClaimsCard claims={entry.claims} />;
    case "proof":
      return <ProofAttempt proof={entry.proof} attempt={entry.attempt} />;
  }
}

export const EntryView = memo(function EntryView(props: EntryViewProps): ReactNode {
  if (!props.entry.isUndone) return <Body {...props} />;
  // Grey and not see-through, so that it can still be read.
  return (
    <fieldset aria-label="Undone" className="min-w-0 border-l-2 pl-3 **:text-faint!">
      <Body {...props} />
    </fieldset>
  );
});
