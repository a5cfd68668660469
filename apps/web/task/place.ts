import { useSearchParams } from "next/navigation";

/** What the swarm view shows under its graph. */
export interface SwarmPlace {
  /** A lane's id, or null for what concerns them all. */
  unit: string | null;
  tab: string | null;
  /** One of the unit's changed files. */
  file: string | null;
}

export const WHOLE_SWARM: SwarmPlace = { unit: null, tab: null, file: null };

/** What the team view shows under its members. */
export interface TeamPlace {
  /** A member's name, or null for what concerns them all. */
  agent: string | null;
  tab: string | null;
}

export const WHOLE_TEAM: TeamPlace = { agent: null, tab: null };

const LIVE_VIEWS = ["preview", "desktop", "pages"] as const;
/** The sandbox's servers, its desktop, or the proof's pictures of pages. */
export type LiveView = (typeof LIVE_VIEWS)[number];

/** What the workbench shows. All of it is in the URL, so that it can be linked to and gone back to. */
export interface Place {
  /** Null for the task and its plan. Undefined until something has been opened, and in the swarm or team view. */
  path: string | null | undefined;
  swarm: SwarmPlace | null;
  team: TeamPlace | null;
  live: LiveView | null;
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
  const [view, file] = [search.get("view"), search.get("file")];
  const swarm = view === "swarm" ? { unit: search.get("unit"), tab: search.get("tab"), file } : null;
  const team = view === "team" ? { agent: search.get("agent"), tab: search.get("tab") } : null;
  const live = LIVE_VIEWS.find((name) => name === view) ?? null;
  return {
    path: view === "task" || live ? null : swarm || team ? undefined : (file ?? undefined),
    swarm,
    team,
    live,
    line: whole("line"),
    edit: search.has("edit"),
    at: whole("at"),
    side: search.get("side") === "context" ? "context" : null,
  };
}

const present = (): Place => placeIn(new URLSearchParams(location.search));

export function usePlace(): Place {
  return placeIn(useSearchParams());
}

export function goTo(change: Partial<Place>): void {
  const { path, swarm, team, live, line, edit, at, side } = {
    ...present(),
    ...("path" in change && { live: null }),
    ...change,
  };
  const crew = swarm ? { view: "swarm", ...swarm } : team && { view: "team", ...team };
  const shown =
    crew && path === undefined
      ? crew
      : { view: live ?? (path === null && "task"), file: path, line, edit: edit && "1" };
  const fields = { ...shown, at, side };
  const search = Object.entries(fields).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  history.replaceState(null, "", search.length > 0 ? `?${new URLSearchParams(search)}` : location.pathname);
}

export function goToSwarm(change: Partial<SwarmPlace>): void {
  goTo({ path: undefined, at: null, swarm: { ...(present().swarm ?? WHOLE_SWARM), ...change } });
}

export function goToTeam(change: Partial<TeamPlace>): void {
  goTo({ path: undefined, at: null, swarm: null, team: { ...(present().team ?? WHOLE_TEAM), ...change } });
}
