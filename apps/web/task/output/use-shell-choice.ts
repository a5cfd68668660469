import { type RefObject, useEffect, useEffectEvent, useRef, useState } from "react";
import { useStoredText } from "../../client/storage.ts";
import { shellWishes } from "./shell-commands.ts";
import type { ShellLink, ShellsView, ShellTab } from "./shell-link.ts";
import { useShells } from "./use-shells.ts";

interface ShellChoice {
  link: ShellLink;
  view: ShellsView;
  /** The one that shows, if any. */
  shell: ShellTab | undefined;
  /** A new object each time that it should take the keyboard. */
  focus: object | null;
  choose(id: string | null, how?: "focus"): void;
  open(): void;
  close(): void;
}

/** A request to show a source is still there when the panel is mounted again, and must not hide a shell then. */
const answered = new WeakSet<object>();

/** Which shell shows, and where the keyboard goes as shells open and close. */
export function useShellChoice(
  taskId: string,
  { panel, asked }: { panel: RefObject<HTMLElement | null>; asked: object | null },
): ShellChoice {
  const [link, view] = useShells(taskId);
  const [chosen, setChosen] = useStoredText(`shell:${taskId}`);
  const [focus, setFocus] = useState<object | null>(null);
  /** True while the page finds out whether there is a shell to go back to. */
  const [isEntering, setIsEntering] = useState(false);
  const wasShown = useRef<string | null>(null);
  const shell = view.tabs.find(({ id }) => id === chosen);

  function choose(id: string | null, how?: "focus"): void {
    setChosen(id ?? "");
    setFocus(how ? {} : null);
  }
  const open = (): void => choose(link.open(), "focus");
  const focusTabs = (): void => panel.current?.querySelector<HTMLElement>("[role=tab][aria-selected=true]")?.focus();

  function enter(): void {
    const usable = [...view.tabs, shell].findLast((tab) => tab && tab.state !== "ended");
    if (usable) choose(usable.id, "focus");
    else open();
  }

  const onAsked = useEffectEvent(() => shellWishes.waiting || choose(null));
  useEffect(() => {
    if (!asked || answered.has(asked)) return;
    answered.add(asked);
    onAsked();
  }, [asked]);

  const grant = useEffectEvent(() => {
    const wish = shellWishes.waiting;
    shellWishes.waiting = null;
    if (wish === "open") open();
    if (wish !== "enter") return;
    if (shell && panel.current?.querySelector(".xterm:focus-within")) focusTabs();
    else if (link.view.link === "connecting" && view.tabs.length === 0) setIsEntering(true);
    else enter();
  });
  useEffect(() => {
    const listener = (): void => grant();
    listener();
    shellWishes.addEventListener("wish", listener);
    return () => shellWishes.removeEventListener("wish", listener);
  }, []);

  const onSettled = useEffectEvent(() => {
    setIsEntering(false);
    enter();
  });
  useEffect(() => {
    if (isEntering && view.link !== "connecting") onSettled();
  }, [isEntering, view.link]);

  // When the shell that showed is gone its neighbour takes its place, and the keyboard too unless that is elsewhere.
  const onGone = useEffectEvent(() => {
    const [next, isAdrift] = [view.tabs.at(-1), document.activeElement === document.body];
    choose(next?.id ?? null, isAdrift ? "focus" : undefined);
    if (isAdrift && !next) panel.current?.querySelector<HTMLElement>("[aria-label='New shell']")?.focus();
  });
  useEffect(() => {
    if (!shell && wasShown.current === chosen) onGone();
    wasShown.current = shell?.id ?? null;
  }, [shell, chosen]);

  return { link, view, shell, focus, choose, open, close: () => shell && link.close(shell.id) };
}
