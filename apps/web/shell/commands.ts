import { useShortcuts } from "../client/keyboard.ts";

export interface Command {
  title: string;
  group: "Go to" | "Task" | "Review" | "Editor" | "View" | "Settings";
  /** A single key such as `j` or `]`, which acts while the person is not typing, or a chord such as `mod+p`. */
  keys?: string;
  run(): void;
}

/** Offers commands in the palette, in the list of shortcuts and on their keys, for as long as the caller is mounted. */
export function useCommands(commands: Command[]): void {
  useShortcuts(Object.fromEntries(commands.flatMap(({ keys, run }) => (keys ? [[keys, run]] : []))));
}
