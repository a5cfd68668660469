import { defaultRangeExtractor, useVirtualizer } from "@tanstack/react-virtual";
import {
  type ComponentProps,
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
} from "react";
import { flushSync } from "react-dom";
import { type Pathed, type TreeRow, treeRows } from "./rows.ts";

const ROW_PX = 26;
const INDENT_PX = 10;
const MAX_INDENTS = 6;

export interface RowState {
  /** For a file, that it is the one shown. For a folder, that its rows are. */
  isOpen: boolean;
  /** What makes the row's button a part of the tree. */
  button: ComponentProps<"button">;
  /** Moves the keyboard's place to the row. */
  visit(): void;
}

interface TreeListProps<File> {
  /** In tree order. */
  files: File[];
  openPath: string | null;
  /** Whether folders start open. Those above the shown file always do. */
  startsOpen: boolean;
  onOpen(file: File): void;
  onSpace?(row: TreeRow<File>): void;
  children(row: TreeRow<File>, state: RowState): ReactNode;
}

function withFoldersOf(path: string | null, folders: ReadonlyMap<string, boolean>): Map<string, boolean> {
  const above = [...(path ?? "").matchAll(/\//g)].map(({ index, input }) => [input.slice(0, index + 1), true] as const);
  return new Map([...folders, ...above]);
}

/** Files by folder, with one tab stop and arrow keys. Only the rows in view are made, so it may hold any number. */
export function TreeList<File extends Pathed>({
  files,
  openPath,
  startsOpen,
  onOpen,
  onSpace,
  children,
}: TreeListProps<File>): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [folders, setFolders] = useState<ReadonlyMap<string, boolean>>(() => withFoldersOf(openPath, new Map()));
  const [cursor, setCursor] = useState({ path: openPath, openPath });
  if (cursor.openPath !== openPath) {
    setCursor({ path: openPath, openPath });
    setFolders(withFoldersOf(openPath, folders));
  }
  const isOpen = (folder: string): boolean => folders.get(folder) ?? startsOpen;
  const rows = useMemo(
    () => treeRows(files, (folder) => folders.get(folder) ?? startsOpen),
    [files, folders, startsOpen],
  );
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

  const focusCursor = (): void => scroller.current?.querySelector<HTMLElement>("[tabindex='0']")?.focus();
  const showCursor = useEffectEvent((_path: string | null) => {
    list.scrollToIndex(active);
    if (scroller.current?.contains(document.activeElement)) focusCursor();
  });
  useEffect(() => showCursor(cursor.path), [cursor.path]);

  const moveTo = (row: TreeRow<File> | undefined): void => {
    if (!row) return;
    flushSync(() => setCursor({ path: row.path, openPath }));
    focusCursor();
  };
  const toggle = ({ path }: TreeRow<File>): void => setFolders(new Map(folders).set(path, !isOpen(path)));
  const press = (row: TreeRow<File>): void => {
    moveTo(row);
    if (row.file) onOpen(row.file);
    else toggle(row);
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const row = rows[active];
    if (!row || event.altKey || event.ctrlKey || event.metaKey) return;
    const isClosed = !row.file && !isOpen(row.path);
    const parent = (): TreeRow<File> | undefined => rows.slice(0, active).findLast(({ depth }) => depth < row.depth);
    const actions: Record<string, () => void> = {
      ArrowDown: () => moveTo(rows[active + 1]),
      ArrowUp: () => moveTo(rows[active - 1]),
      Home: () => moveTo(rows[0]),
      End: () => moveTo(rows.at(-1)),
      ArrowRight: () => (isClosed ? toggle(row) : moveTo(row.file ? row : rows[active + 1])),
      ArrowLeft: () => (row.file || isClosed ? moveTo(parent()) : toggle(row)),
      " ": () => (onSpace ?? press)(row),
    };
    if (!actions[event.key]) return;
    event.preventDefault();
    actions[event.key]?.();
  };

  function stateOf(row: TreeRow<File>, index: number): RowState {
    const isShown = row.file ? row.path === openPath : isOpen(row.path);
    return {
      isOpen: isShown,
      visit: () => moveTo(row),
      button: {
        title: row.path,
        tabIndex: index === active ? 0 : -1,
        [row.file ? "aria-current" : "aria-expanded"]: isShown,
        onClick: () => press(row),
        style: { paddingLeft: 4 + INDENT_PX * Math.min(row.depth, MAX_INDENTS) },
      },
    };
  }

  return (
    <div ref={scroller} data-keeps-focus className="@container min-h-0 flex-auto overflow-y-auto px-1.5">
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
              {children(row, stateOf(row, index))}
            </li>
          );
        })}
      </ul>
    </div>
  );
}
