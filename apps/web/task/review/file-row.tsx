import { Bot, Check, ChevronRight, MessageSquare, ShieldAlert } from "lucide-react";
import type { ReactNode } from "react";
import { count } from "../../client/format.ts";
import { LineCounts } from "../../ui/state.tsx";
import type { TreeRow } from "../tree/rows.ts";
import type { RowState } from "../tree/tree-list.tsx";
import { ChangeLetter } from "./change-letter.tsx";
import type { Entry } from "./entries.ts";

/** How many of each there are, by path. */
export type Tallies = Record<"comments" | "findings" | "unnoticed", ReadonlyMap<string, unknown[]>>;

const HINTS = [
  { tally: "unnoticed", noun: "undefended hunk", Icon: ShieldAlert, tone: "text-waiting" },
  { tally: "findings", noun: "finding", Icon: Bot, tone: "text-muted" },
  { tally: "comments", noun: "comment", Icon: MessageSquare, tone: "text-muted" },
] as const;

function hintsFor(files: Entry[], tallies: Tallies): ReactNode[] {
  return HINTS.flatMap(({ tally, noun, Icon, tone }) => {
    const amount = files.reduce((sum, { path }) => sum + (tallies[tally].get(path)?.length ?? 0), 0);
    const label = count(amount, noun);
    return amount === 0 ? (
      []
    ) : (
      <span
        key={tally}
        role="img"
        aria-label={label}
        title={label}
        className={`flex items-center gap-0.5 text-[11px] ${tone}`}
      >
        <Icon className="size-3!" />
        {amount > 1 && amount}
      </span>
    );
  });
}

export function ViewedBox({ isViewed }: { isViewed: boolean }): ReactNode {
  const look = isViewed ? "border-muted bg-muted text-canvas" : "border-faint/70 text-transparent";
  return (
    <span className={`flex size-3.5 shrink-0 items-center justify-center rounded-sm border ${look}`}>
      <Check className="size-2.5! stroke-3!" />
    </span>
  );
}

interface FileRowProps {
  row: TreeRow<Entry>;
  state: RowState;
  tallies: Tallies;
  isViewed: boolean;
  onViewed(): void;
}

export function FileRow({ row, state, tallies, isViewed, onViewed }: FileRowProps): ReactNode {
  const { file, files, name, path } = row;
  const { isOpen, button, visit } = state;
  const hints = file || !isOpen ? hintsFor(files, tallies) : [];
  const tone = !file || isViewed ? "text-faint" : file.after ? "text-ink" : "text-muted";
  return (
    <div className={`group flex h-full items-center rounded-md hover:bg-hover ${file && isOpen ? "bg-hover" : ""}`}>
      <button
        type="button"
        {...button}
        title={file?.from === undefined ? path : `${file.from} → ${path}`}
        className="flex h-full min-w-0 flex-1 items-center gap-1.25 rounded-md text-left"
      >
        {file ? <ChangeLetter entry={file} /> : <ChevronRight className={`text-faint ${isOpen ? "rotate-90" : ""}`} />}
        <span className={`min-w-0 flex-1 truncate ${tone} ${file && !file.after ? "line-through" : ""}`}>{name}</span>
        {hints}
        {file && (
          <span className={`flex ${hints.length > 0 ? "@max-3xs:hidden" : ""}`}>
            <LineCounts added={file.additions} removed={file.deletions} />
          </span>
        )}
      </button>
      <label
        title="Viewed"
        className={`relative flex size-6 shrink-0 items-center justify-center ${file || isViewed ? "" : "opacity-0 group-hover:opacity-100"}`}
      >
        <input
          type="checkbox"
          aria-label={`Viewed ${path}`}
          tabIndex={-1}
          checked={isViewed}
          onChange={() => {
            visit();
            onViewed();
          }}
          className="absolute inset-0 cursor-pointer opacity-0"
        />
        <ViewedBox isViewed={isViewed} />
      </label>
    </div>
  );
}
