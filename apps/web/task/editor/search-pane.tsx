import type { RunState } from "@proofloop/engine/core";
import type { TextMatches } from "@proofloop/engine/protocol";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { CaseSensitive, Regex } from "lucide-react";
import { memo, type ReactNode, type Ref, useState } from "react";
import { client } from "../../client/api.ts";
import { baseName, count, folderOf } from "../../client/format.ts";
import { useStoredText } from "../../client/storage.ts";
import { useDebounced } from "../../client/use-debounced.ts";
import { IconButton } from "../../ui/button.tsx";
import { VERBATIM } from "../../ui/field.tsx";
import { ErrorNote, Spinner } from "../../ui/state.tsx";
import { SidePane } from "../side-pane.tsx";
import { useWorkbench } from "../workbench-context.ts";

const TOGGLE = "aria-pressed:bg-hover aria-pressed:text-ink";

function Marked({ text, wanted }: { text: string; wanted: string }): ReactNode {
  const start = text.toLowerCase().indexOf(wanted.toLowerCase());
  if (start < 0) return text;
  const end = start + wanted.length;
  return (
    <>
      {text.slice(0, start)}
      <mark className="rounded-xs bg-edge text-ink">{text.slice(start, end)}</mark>
      {text.slice(end)}
    </>
  );
}

const Matches = memo(function Matches({
  matches,
  wanted,
}: Pick<TextMatches, "matches"> & { wanted: string }): ReactNode {
  const { open } = useWorkbench();
  return (
    <ul data-keeps-focus className="min-h-0 flex-1 overflow-y-auto px-1.5 pb-1.5">
      {matches.map(({ path, line, text }, place) => (
        <li key={`${line} ${path}`}>
          {matches[place - 1]?.path !== path && (
            <h3 title={path} className="mt-1.5 truncate px-1.5 text-faint">
              <span className="text-ink">{baseName(path)}</span> <span className="text-xs">{folderOf(path)}</span>
            </h3>
          )}
          <button
            type="button"
            aria-label={`${path}, line ${line}: ${text}`}
            onClick={() => open(path, { line, edit: true })}
            className="flex h-6 w-full items-center gap-2 rounded-md px-1.5 text-left font-mono text-xs text-muted hover:bg-hover"
          >
            <span className="min-w-5 text-right text-faint">{line}</span>
            <span className="truncate">
              <Marked text={text} wanted={wanted} />
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
});

export function SearchPane({ state, input }: { state: RunState; input: Ref<HTMLInputElement> }): ReactNode {
  const [typed, setTyped] = useStoredText(`search:${state.id}`);
  const [modes, setModes] = useState({ isPattern: false, matchesCase: false });
  const query = { ...modes, text: useDebounced(typed) };
  const { data, error, isFetching } = useQuery({
    queryKey: ["search", state.id, state.checkpoint, query],
    queryFn: ({ signal }) => client.search.query({ id: state.id, ...query }, { signal }),
    enabled: query.text !== "",
    placeholderData: keepPreviousData,
  });
  const found = query.text !== "" && !error ? data : undefined;
  const files = new Set(found?.matches.map(({ path }) => path)).size;
  const tools = (
    <>
      <IconButton
        label="Match case"
        className={TOGGLE}
        aria-pressed={query.matchesCase}
        onClick={() => setModes({ ...modes, matchesCase: !modes.matchesCase })}
      >
        <CaseSensitive />
      </IconButton>
      <IconButton
        label="Regular expression"
        className={TOGGLE}
        aria-pressed={query.isPattern}
        onClick={() => setModes({ ...modes, isPattern: !modes.isPattern })}
      >
        <Regex />
      </IconButton>
    </>
  );
  return (
    <SidePane title="Search" tools={tools}>
      <div className="shrink-0 space-y-1.5 p-2 pb-0">
        <input
          ref={input}
          type="search"
          aria-label="Search the workspace"
          placeholder="Search all files"
          maxLength={500}
          className="input"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
          {...VERBATIM}
        />
        <p role="status" className="flex items-center gap-1.5 px-1 text-xs text-faint">
          {found &&
            (files === 0
              ? found.more
                ? "The search ran out of time before it found anything."
                : "Nothing matches."
              : `${found.more ? "The first " : ""}${count(found.matches.length, "line")} in ${count(files, "file")}`)}
          {isFetching && <Spinner className="size-3!" />}
        </p>
        <ErrorNote error={error} />
      </div>
      {found && <Matches matches={found.matches} wanted={query.text} />}
    </SidePane>
  );
}
