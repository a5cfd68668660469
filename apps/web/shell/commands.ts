import { useEffect, useLayoutEffect, useRef } from "react";
import { commandReach, isPress } from "../client/keyboard.ts";

export const GROUPS = ["Task", "Review", "Editor", "View", "Go to", "Settings"] as const;

export interface Command {
  title: string;
  group: (typeof GROUPS)[number];
  /**
   * A single key such as `j`, `shift+j` or `]`, which acts while the person is not typing, or a chord such as `mod+p`.
   * `mod` is ⌘ on Apple's machines and Ctrl elsewhere.
   */
  keys?: string;
  run(): void;
}

/** Read only at a key press or when a list opens, so that offering commands renders nothing. */
const offers = new Set<{ current: Command[] }>();

export function offeredCommands(): Command[] {
  return [...offers].flatMap((offer) => offer.current);
}

/** Offers commands in the palette, in the list of shortcuts and on their keys, for as long as the caller is mounted. */
export function useCommands(commands: Command[]): void {
  const offer = useRef(commands);
  useLayoutEffect(() => {
    offer.current = commands;
  });
  useLayoutEffect(() => {
    offers.add(offer);
    return () => void offers.delete(offer);
  }, []);
}

function onKeyDown(event: KeyboardEvent): void {
  const command = offeredCommands().findLast(({ keys }) => keys !== undefined && isPress(keys, event));
  if (!command?.keys || event.defaultPrevented) return;
  const reach = commandReach(command.keys, event);
  if (reach === "none") return;
  event.preventDefault();
  if (reach === "muted") return;
  event.stopPropagation();
  command.run();
}

/** Chords are taken before an editor or a terminal sees them. A single key goes first to whatever has the focus. */
export function useCommandKeys(): void {
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    const onChord = (event: KeyboardEvent): void => {
      if (event.ctrlKey || event.metaKey || event.altKey) onKeyDown(event);
    };
    window.addEventListener("keydown", onChord, { capture: true, signal });
    window.addEventListener("keydown", onKeyDown, { signal });
    return () => listening.abort();
  }, []);
}
