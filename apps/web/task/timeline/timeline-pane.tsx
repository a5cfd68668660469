import { Bot, GitCommitHorizontal, UserRound } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { count, formatTime } from "../../client/format.ts";
import { Button } from "../../ui/button.tsx";
import type { RunView } from "../log/run-view.ts";
import { goTo } from "../place.ts";
import { SidePane } from "../side-pane.tsx";

const PAGE = 100;
const ICONS = { start: <GitCommitHorizontal />, agent: <Bot />, person: <UserRound /> };

type Checkpoints = RunView["checkpoints"];

/** The file that a checkpoint changed, which is what its viewer most wants to see. */
function changedAt(checkpoints: Checkpoints, place: number): string | null {
  const before = checkpoints[place - 1]?.files;
  const changes = [...(checkpoints[place]?.files.values() ?? [])];
  return (changes.find((change) => before?.get(change.path) !== change) ?? changes[0])?.path ?? null;
}

export const TimelinePane = memo(function TimelinePane({
  checkpoints,
  at,
  onPick,
}: {
  checkpoints: Checkpoints;
  at: number | null;
  onPick(): void;
}): ReactNode {
  const [shown, setShown] = useState(PAGE);
  const current = at ?? checkpoints.at(-1)?.seq;
  const rows = checkpoints
    .map((checkpoint, place) => ({ ...checkpoint, place }))
    .slice(-shown)
    .reverse();
  return (
    <SidePane title="Timeline">
      {rows.length === 0 && <p className="p-3 text-faint">The task has not read its repository yet.</p>}
      <ol data-keeps-focus className="min-h-0 flex-1 overflow-y-auto p-1.5">
        {rows.map(({ seq, at: time, label, by, files, place }) => (
          <li
            key={seq}
            className="relative not-last:before:absolute not-last:before:top-6.5 not-last:before:-bottom-0.5 not-last:before:left-3.25 not-last:before:border-l not-last:before:border-edge"
          >
            <button
              type="button"
              title={label}
              aria-current={seq === current}
              onClick={() => {
                goTo({ at: seq, path: changedAt(checkpoints, place), line: null, edit: false });
                onPick();
              }}
              className="flex w-full gap-2 rounded-md p-1.5 text-left hover:bg-hover aria-[current=true]:bg-hover"
            >
              <span className="mt-0.75 text-faint">{ICONS[by]}</span>
              <span className="min-w-0">
                <span className="line-clamp-2 wrap-anywhere">{label}</span>
                <span className="text-xs text-faint">
                  {formatTime(time)} · {files.size === 0 ? "no change" : count(files.size, "file")}
                </span>
              </span>
            </button>
          </li>
        ))}
        {checkpoints.length > shown && (
          <li>
            <Button look="quiet" className="w-full" onClick={() => setShown(shown + PAGE)}>
              Show earlier ones
            </Button>
          </li>
        )}
      </ol>
    </SidePane>
  );
});
