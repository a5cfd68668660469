import { useEffect, useMemo, useSyncExternalStore } from "react";
import { remember, useStoredText } from "../../client/storage.ts";
import { ShellLink, type ShellsView } from "./shell-link.ts";

/** The panel is unmounted whenever it is hidden, and its tabs should outlast that. */
let latest: ShellLink | undefined;

function linkTo(taskId: string): ShellLink {
  if (latest?.taskId !== taskId) latest = new ShellLink(taskId);
  return latest;
}

/** A task's shells. Most tasks never have one, so the page connects only where this browser has seen some. */
export function useShells(taskId: string): [ShellLink, ShellsView] {
  const key = `shells:${taskId}`;
  const [hadShells] = useStoredText(key);
  const link = useMemo(() => linkTo(taskId), [taskId]);
  const view = useSyncExternalStore(link.subscribe, () => link.view);

  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    if (hadShells || link.view.tabs.length > 0) link.connect();
    addEventListener("offline", () => link.lose(), { signal });
    addEventListener("online", () => link.view.link === "offline" && link.connect(), { signal });
    addEventListener("storage", (change) => change.key === key && link.view.link === "unused" && link.connect(), {
      signal,
    });
    return () => {
      listening.abort();
      link.disconnect();
    };
  }, [link, key, hadShells]);

  const hasShells = view.link === "live" ? view.tabs.some(({ state }) => state !== "ended") : null;
  useEffect(() => {
    if (hasShells !== null) remember(key, hasShells ? "open" : "");
  }, [key, hasShells]);

  return [link, view];
}
