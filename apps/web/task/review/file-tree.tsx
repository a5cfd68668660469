import { defaultRangeExtractor, useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useWorkbench } from "../workbench-context.ts";
import type { Entry } from "./entries.ts";
import { FileRow, type Tallies } from "./file-row.tsx";
import { isViewed, type Looks, setViewed } from "./marks.ts";
import { type TreeRow, treeRows } from "./tree.ts";

const ROW_PX = 26;

interface FileTreeProps {
  taskId: string;
  entries: Entry[];
  openPath: string | null;
  looks: Looks;
  tallies: Tallies;
}

export function FileTree({ taskId, entries, openPath, looks, tallies }: FileTreeProps): ReactNode {
  const { open } = useWorkbench();
  const scroller = useRef<HTMLDivElement>(null);
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const [cursor, setCursor] = useState({ path: openPath, openPath });
  if (cursor.openPath !== openPath) {
    setCursor({ path: openPath, openPath });
    setClosed(new Set([...closed].filter((folder) => !openPath?.startsWith(folder))));
  }
  const rows = useMemo(() => treeRows(entries, closed), [entries, closed]);
  const active = useMemo(
    () =>
      Math.max(
        0,
        rows.findIndex(({ path }) => path === cursor.path),
      ),
    [rows, cursor.path],
  );
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    overscan: 8,
    paddingStart: 4,
    paddingEnd: 4,
    // The tab stop is always there, wherever the list has been scrolled.
    rangeExtractor: (range) => [...new Set([...defaultRangeExtractor(range), active])].sort((a, b) => a - b),
  });

  const showCursor = useEffectEvent((_path: string | null) => {
    list.scrollToIndex(active);
    const tree = scroller.current;
    if (tree?.contains(document.activeElement)) tree.querySelector<HTMLElement>("[tabindex='0']")?.focus();
  });
  useEffect(() => showCursor(cursor.path), [cursor.path]);

  const moveTo = (row: TreeRow | undefined): void => {
    if (!row) return;
    flushSync(() => setCursor({ path: row.path, openPath }));
    scroller.current?.querySelector<HTMLElement>("[tabindex='0']")?.focus();
  };
  const toggle = ({ path }: TreeRow): void =>
    setClosed(new Set(closed.has(path) ? [...closed].filter((folder) => folder !== path) : [...closed, path]));
  const isAllViewed = ({ files }: TreeRow): boolean => files.every((file) => isViewed(looks, file));
  const toggleViewed = (row: TreeRow): void => setViewed(taskId, row.files, !isAllViewed(row));

  const onKeyDown = (event: KeyboardEvent): void => {
    const row = rows[active];
    if (!row || event.altKey || event.ctrlKey || event.metaKey) return;
    const isClosed = closed.has(row.path);
    const parent = (): TreeRow | undefined => rows.slice(0, active).findLast(({ depth }) => depth < row.depth);
    const actions: Record<string, () => void> = {
      ArrowDown: () => moveTo(rows[active + 1]),
      ArrowUp: () => moveTo(rows[active - 1]),
      Home: () => moveTo(rows[0]),
      End: () => moveTo(rows.at(-1)),
      ArrowRight: () => (isClosed ? toggle(row) : moveTo(row.file ? row : rows[active + 1])),
      ArrowLeft: () => (row.file || isClosed ? moveTo(parent()) : toggle(row)),
      " ": () => toggleViewed(row),
    };
    if (!actions[event.key]) return;
    event.preventDefault();
    actions[event.key]?.();
  };

  return (
    <div ref={scroller} className="@container min-h-0 flex-auto overflow-y-auto px-1.5">
      <ul
        className="relative"
        style={{ height: list.getTotalSize() }}
        onKeyDown={onKeyDown}
        // Firefox presses a button when Space comes up, whatever became of its going down.
        onKeyUp={(event) => event.key === " " && event.preventDefault()}
      >
        {list.getVirtualItems().map(({ index, start }) => {
          const row = rows[index];
          if (!row) return null;
          return (
            <li
              key={row.path}
              aria-posinset={index + 1}
              aria-setsize={rows.length}
              className="absolute inset-x-0 contain-strict"
              style={{ top: start, height: ROW_PX }}
            >
              <FileRow
                row={row}
                tallies={tallies}
                isOpen={row.file ? row.path === openPath : !closed.has(row.path)}
                isViewed={isAllViewed(row)}
                isTabStop={index === active}
                onPress={() => {
                  moveTo(row);
                  if (row.file) open(row.path);
                  else toggle(row);
                }}
                onViewed={() => {
                  moveTo(row);
                  toggleViewed(row);
                }}
              />
            </li>
          );
        })}
      </ul>
    </div>
  );
}
