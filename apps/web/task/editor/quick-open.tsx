import type { RunState } from "@proofloop/engine/core";
import { File, FileDiff, FilePlus } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { baseName, folderOf } from "../../client/format.ts";
import { rankPaths } from "../../client/fuzzy.ts";
import { Picker } from "../../ui/picker.tsx";
import { useWorkbench } from "../workbench-context.ts";
import { focusCode } from "./code-editor.tsx";
import { usePaths } from "./use-paths.ts";

const SHOWN = 50;

/** Takes a few letters of a path, and after a colon a line, as compilers print them. */
export function QuickOpen({ state, onClose }: { state: RunState; onClose(): void }): ReactNode {
  const { open } = useWorkbench();
  const [query, setQuery] = useState("");
  // Not deferred, or a quick Enter would open what matched a moment ago.
  const [, name = "", digits] = /^(.*?)(?::(\d*)(?::\d*)?)?$/.exec(query.trim()) ?? [];
  const line = Number(digits) || undefined;
  const { paths, error } = usePaths(state);
  const { files } = state;
  const changedFirst = useMemo(
    () => (paths ?? []).toSorted((a, b) => Number(files.has(b)) - Number(files.has(a))),
    [paths, files],
  );
  const ranked = useMemo(() => rankPaths(changedFirst, name, SHOWN), [changedFirst, name]);
  const items = ranked.map((path) => ({
    id: path,
    label: baseName(path),
    detail: folderOf(path),
    icon: files.has(path) ? <FileDiff /> : <File />,
    run() {
      open(path, { line, edit: true });
      focusCode(path, line);
    },
  }));
  const create = {
    id: "/",
    label: `New file: ${name}`,
    detail: "",
    icon: <FilePlus />,
    run: () => open(name, { edit: true }),
  };
  return (
    <Picker
      label="Open a file"
      placeholder="Part of a file's name, or a path for a new one"
      query={query}
      onQuery={setQuery}
      items={paths && /[./]/.test(name) && !paths.includes(name) ? [...items, create] : items}
      empty={error?.message ?? (paths ? "No file matches." : "Loading the files…")}
      onClose={onClose}
    />
  );
}
