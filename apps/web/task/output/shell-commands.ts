import { useCommands } from "../../shell/commands.ts";

export type ShellWish = "enter" | "open";

/** Kept outside React, because a wish may come while the panel that grants it is hidden, and so not mounted. */
export const shellWishes = Object.assign(new EventTarget(), { waiting: null as ShellWish | null });

/** The keys that lead into a shell and out again. `reveal` shows the output panel. */
export function useShellCommands(reveal: () => void): void {
  const wish = (waiting: ShellWish): void => {
    reveal();
    shellWishes.waiting = waiting;
    shellWishes.dispatchEvent(new Event("wish"));
  };
  useCommands([
    { title: "Go to the shell", group: "View", keys: "`", run: () => wish("enter") },
    { title: "Enter or leave the shell", group: "View", keys: "ctrl+`", run: () => wish("enter") },
    { title: "New shell", group: "View", run: () => wish("open") },
  ]);
}
