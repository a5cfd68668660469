/** A tab in the head of a panel. */
export const PANEL_TAB =
  "flex h-6 items-center gap-1.5 rounded-md px-2 text-xs font-medium whitespace-nowrap text-faint hover:text-ink aria-selected:bg-hover aria-selected:text-ink";
