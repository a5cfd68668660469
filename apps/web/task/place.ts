import { useSearchParams } from "next/navigation";

/** What the workbench shows. All of it is in the URL, so that it can be linked to and gone back to. */
export interface Place {
  /** Null for the task and its plan. Undefined until something has been opened. */
  path: string | null | undefined;
  line: number | null;
  /** True for a changed file's editor in the place of its diff. */
  edit: boolean;
  /** The `seq` of an earlier checkpoint, or null for now. */
  at: number | null;
  /** The one side pane that has something to link to. */
  side: "context" | null;
}

function placeIn(search: Pick<URLSearchParams, "get" | "has">): Place {
  const whole = (name: string): number | null =>
    /^[1-9]\d{0,8}$/.test(search.get(name) ?? "") ? Number(search.get(name)) : null;
  return {
    path: search.get("view") === "task" ? null : (search.get("file") ?? undefined),
    line: whole("line"),
    edit: search.has("edit"),
    at: whole("at"),
    side: search.get("side") === "context" ? "context" : null,
  };
}

export function usePlace(): Place {
  return placeIn(useSearchParams());
}

export function goTo(change: Partial<Place>): void {
  const { path, line, edit, at, side } = { ...placeIn(new URLSearchParams(location.search)), ...change };
  const fields = { view: path === null && "task", file: path, line, edit: edit && "1", at, side };
  const search = Object.entries(fields).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  history.replaceState(null, "", search.length > 0 ? `?${new URLSearchParams(search)}` : location.pathname);
}
