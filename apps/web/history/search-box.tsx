import { Search } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useDebounced } from "../client/use-debounced.ts";
import { useCommands } from "../shell/commands.ts";
import { VERBATIM } from "../ui/field.tsx";
import { changeAddress } from "./address.ts";
import { focusRow } from "./task-table.tsx";

export function SearchBox({ q }: { q: string }): ReactNode {
  const box = useRef<HTMLInputElement>(null);
  const [text, setText] = useState(q);
  const settled = useDebounced(text);
  /** What this box last put in the address. Anything else there came from a link, or from Back. */
  const sent = useRef(q);
  useEffect(() => {
    if (settled !== sent.current) changeAddress({ q: settled }, "replaceState");
    sent.current = settled;
  }, [settled]);
  useEffect(() => {
    if (q !== sent.current) setText(q);
    sent.current = q;
  }, [q]);
  useCommands([{ title: "Search the history", group: "View", keys: "/", run: () => box.current?.focus() }]);
  return (
    <div className="relative w-full wide:w-72">
      <Search className="absolute top-1/2 left-2.5 -translate-y-1/2 text-faint" />
      <input
        ref={box}
        type="search"
        aria-label="Search"
        placeholder="Search titles, names, repositories"
        maxLength={200}
        className="input py-0 pl-8 wide:min-h-7"
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={({ key, nativeEvent, currentTarget }) => {
          if (nativeEvent.isComposing) return;
          if (key === "ArrowDown") focusRow(1);
          if (key === "Escape" && text === "") currentTarget.blur();
        }}
        {...VERBATIM}
      />
    </div>
  );
}
