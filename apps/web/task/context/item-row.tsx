import type { ContextItem } from "@proofloop/engine/protocol";
import {
  BookOpen,
  Bot,
  FileSearch,
  FileText,
  FoldVertical,
  History,
  Library,
  ListTree,
  type LucideIcon,
  NotebookPen,
  Scale,
  Target,
  Wrench,
} from "lucide-react";
import Link from "next/link";
import { memo, type ReactNode, useState } from "react";
import { baseName, formatTokens } from "../../client/format.ts";
import { Dialog } from "../../ui/dialog.tsx";
import { Markdown } from "../../ui/markdown.tsx";
import { Badge } from "../../ui/state.tsx";
import { useWorkbench } from "../workbench-context.ts";

const ICONS: Record<ContextItem["kind"], LucideIcon> = {
  instructions: Bot,
  tools: Wrench,
  task: Target,
  tree: ListTree,
  file: FileText,
  rule: Scale,
  memory: NotebookPen,
  history: History,
  findings: FileSearch,
  skills: Library,
  skill: BookOpen,
  summary: FoldVertical,
};

const ROW = "flex h-6 w-full items-center gap-2 rounded-md px-1.5 text-left max-wide:h-8";
const OPENS = `${ROW} hover:bg-hover`;

const isPath = ({ kind }: ContextItem): boolean => kind === "file" || kind === "rule";

function Cells({ item }: { item: ContextItem }): ReactNode {
  const { kind, name, tokens, cut } = item;
  const Icon = ICONS[kind];
  const label = isPath(item) ? baseName(name) : name;
  return (
    <>
      <Icon className="text-faint" {...(isPath(item) && { role: "img", "aria-label": kind })} />
      <span className="min-w-0 flex-1 truncate" title={name}>
        {label} <span className="ml-0.5 text-xs text-faint">{name.slice(0, -label.length - 1)}</span>
      </span>
      {cut && <Badge>Cut</Badge>}
      <span className="text-xs text-faint tabular-nums" title="Estimated tokens">
        {formatTokens(tokens)}
      </span>
    </>
  );
}

function SummaryRow({ item, summary }: { item: ContextItem; summary: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" className={OPENS} onClick={() => setOpen(true)}>
        <Cells item={item} />
      </button>
      {isOpen && (
        <Dialog isWide title={item.name} onClose={() => setOpen(false)}>
          <Markdown>{summary}</Markdown>
        </Dialog>
      )}
    </>
  );
}

interface ItemRowProps {
  item: ContextItem;
  repo: string | undefined;
  summary: string | null;
}

/** One thing that an agent was shown. It leads to that thing, where the IDE has a place for it. */
export const ItemRow = memo(function ItemRow({ item, repo, summary }: ItemRowProps): ReactNode {
  const { open } = useWorkbench();
  if (item.kind === "summary" && summary) return <SummaryRow item={item} summary={summary} />;
  if (item.kind === "memory" && repo) {
    return (
      <Link href={`/settings?${new URLSearchParams({ repo })}#memory`} prefetch={false} className={OPENS}>
        <Cells item={item} />
      </Link>
    );
  }
  if (isPath(item) || item.kind === "task") {
    return (
      <button
        type="button"
        className={OPENS}
        onClick={() => open(isPath(item) ? item.name : null, { edit: isPath(item) })}
      >
        <Cells item={item} />
      </button>
    );
  }
  return (
    <div className={`${ROW} text-muted`}>
      <Cells item={item} />
    </div>
  );
});
