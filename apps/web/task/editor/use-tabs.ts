import { useState } from "react";

/** Opening one more file closes the oldest tab that has nothing unsaved. */
const MAX_TABS = 12;

export interface Tab {
  path: string;
  /** A file can be open twice: as its diff, and in the editor. */
  edit: boolean;
}

export function sameTab(one: Tab, other: Tab | null): boolean {
  return one.path === other?.path && one.edit === other.edit;
}

/** The open tabs: every file with unsaved text, and those that were shown last. */
export function useTabs(shown: Tab | null, unsaved: readonly string[]): { tabs: Tab[]; close(tab: Tab): Tab | null } {
  const [tabs, setTabs] = useState<Tab[]>(() => unsaved.map((path) => ({ path, edit: true })));
  const [last, setLast] = useState<Tab | null>(null);
  if (shown ? !sameTab(shown, last) : last !== null) {
    setLast(shown);
    if (shown && !tabs.some((tab) => sameTab(tab, shown))) {
      const spare = tabs.length >= MAX_TABS && tabs.find(({ path, edit }) => !edit || !unsaved.includes(path));
      setTabs([...tabs.filter((tab) => tab !== spare), shown]);
    }
  }
  return {
    tabs,
    close(closed) {
      const rest = tabs.filter((tab) => !sameTab(tab, closed));
      setTabs(rest);
      return (
        rest[
          Math.min(
            tabs.findIndex((tab) => sameTab(tab, closed)),
            rest.length - 1,
          )
        ] ?? null
      );
    },
  };
}
