import { skipToken, useQuery } from "@tanstack/react-query";
import {
  type ComponentProps,
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useId,
  useImperativeHandle,
  useMemo,
  useRef,
  useState,
} from "react";
import { rankPaths } from "../../client/fuzzy.ts";
import { isComposing, isEnter } from "../../client/keyboard.ts";
import { Attachments } from "./attachments.tsx";
import { MentionList } from "./mention-list.tsx";
import { mentionAt, mentionOf } from "./mentions.ts";
import type { Prompt } from "./use-prompt.ts";

const PATHS_SHOWN = 8;

/** The files that can be mentioned. They are read once someone types an @. */
export interface PathSource {
  queryKey: unknown[];
  queryFn(): Promise<string[]>;
  staleTime: number;
}

interface PromptBoxProps extends ComponentProps<"textarea"> {
  prompt: Prompt;
  /** Or why there are none. */
  paths: PathSource | string;
  /** Where the list of files goes, beside the box. */
  listClassName: string;
}

/** A text box that takes @mentions of files, and pasted or dropped images. */
export function PromptBox({ prompt, paths, listClassName, ref, onKeyDown, ...rest }: PromptBoxProps): ReactNode {
  const listId = useId();
  const box = useRef<HTMLTextAreaElement>(null);
  useImperativeHandle(ref, () => box.current as HTMLTextAreaElement, []);
  // Whoever comes back to a draft goes on at its end.
  useEffect(() => box.current?.setSelectionRange(box.current.value.length, box.current.value.length), []);
  const [caret, setCaret] = useState<number | null>(null);
  const [dismissed, setDismissed] = useState<number | null>(null);
  const [marked, setMarked] = useState(0);
  const [isUnderFiles, setUnderFiles] = useState(false);

  const found = caret === null ? null : mentionAt(prompt.text, caret);
  const mention = found?.start === dismissed ? null : found;
  const query = mention?.query;
  const listing = useQuery<string[]>({
    ...(typeof paths === "string" ? { queryKey: ["no paths"], queryFn: skipToken } : paths),
    enabled: mention !== null,
    refetchOnWindowFocus: false,
  });
  const matches = useMemo(
    () => (query === undefined ? [] : rankPaths(listing.data ?? [], query, PATHS_SHOWN)),
    [listing.data, query],
  );
  const note = listing.isFetching ? "Reading the files…" : (listing.error?.message ?? "No file matches.");

  function choose(path: string): void {
    if (!box.current || !mention || caret === null) return;
    box.current.setRangeText(`${mentionOf(path)} `, mention.start, caret, "end");
    prompt.setText(box.current.value);
    setCaret(box.current.selectionStart);
  }

  /** Whether the list of files took the key. */
  function steerList(event: KeyboardEvent): boolean {
    if (!mention || isComposing(event.nativeEvent)) return false;
    const path = matches[marked] ?? matches[0];
    const step = { ArrowDown: 1, ArrowUp: matches.length - 1 }[event.key];
    const isPlain = !(event.shiftKey || event.altKey || event.ctrlKey || event.metaKey);
    if (event.key === "Escape") setDismissed(mention.start);
    else if (!isPlain) return false;
    else if (path && step !== undefined) setMarked((marked + step) % matches.length);
    else if (path && (isEnter(event) || event.key === "Tab")) choose(path);
    // Someone quicker than the list means to choose from it, and not to send half a mention.
    else return isEnter(event) && listing.isLoading;
    return true;
  }

  return (
    <div className="relative">
      <textarea
        {...rest}
        ref={box}
        value={prompt.text}
        aria-autocomplete="list"
        aria-controls={matches.length > 0 ? listId : undefined}
        aria-activedescendant={matches[marked] ? `${listId}-${marked}` : undefined}
        onChange={({ target }) => {
          prompt.setText(target.value);
          setCaret(target.selectionStart);
          setMarked(0);
          if (!mentionAt(target.value, target.selectionStart)) setDismissed(null);
        }}
        onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
        onBlur={() => setCaret(null)}
        onKeyDown={(event) => (steerList(event) ? event.preventDefault() : onKeyDown?.(event))}
        onPaste={(event) => {
          const { files, types } = event.clipboardData;
          // An office program copies a picture of the text beside the text.
          if (files.length === 0 || (types.includes("text/plain") && types.includes("text/html"))) return;
          event.preventDefault();
          prompt.attach([...files]);
        }}
        onDragOver={(event) => {
          if (!event.dataTransfer.types.includes("Files")) return;
          event.preventDefault();
          setUnderFiles(true);
        }}
        onDragLeave={() => setUnderFiles(false)}
        onDrop={(event) => {
          setUnderFiles(false);
          if (event.dataTransfer.files.length === 0) return;
          event.preventDefault();
          prompt.attach([...event.dataTransfer.files]);
        }}
      />
      {isUnderFiles && (
        <p className="pointer-events-none absolute inset-1 flex items-center justify-center rounded-md border border-dashed border-running bg-raised text-muted">
          Drop to attach
        </p>
      )}
      <Attachments prompt={prompt} />
      {mention && (
        <MentionList
          id={listId}
          paths={matches}
          marked={marked}
          note={typeof paths === "string" ? paths : note}
          className={listClassName}
          onChoose={choose}
        />
      )}
    </div>
  );
}
