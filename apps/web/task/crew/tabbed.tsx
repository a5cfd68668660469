import { Tabs } from "radix-ui";
import type { ReactNode } from "react";
import { PANEL_TAB } from "../../ui/tab.ts";

export interface Page {
  name: string;
  label: string;
  amount?: number;
  content: ReactNode;
}

interface TabbedProps {
  label: string;
  pages: Page[];
  chosen: string | null;
  onChoose(place: { tab: string }): void;
}

/** Pages whose choice is in the URL. The first shows unless `chosen` names another. */
export function Tabbed({ label, pages, chosen, onChoose }: TabbedProps): ReactNode {
  const shown = pages.find(({ name }) => name === chosen) ?? pages[0];
  return (
    <Tabs.Root value={shown?.name} onValueChange={(tab) => onChoose({ tab })} className="flex min-h-0 flex-1 flex-col">
      <Tabs.List
        aria-label={label}
        className="flex h-9 shrink-0 items-center gap-0.5 overflow-x-auto border-b px-1.5 [scrollbar-width:none]"
      >
        {pages.map(({ name, label, amount = 0 }) => (
          <Tabs.Trigger key={name} value={name} className={PANEL_TAB}>
            {label}
            {amount > 0 && <span className="font-normal text-muted tabular-nums">{amount}</span>}
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      {pages.map(({ name, content }) => (
        <Tabs.Content key={name} value={name} className="relative min-h-0 flex-1 overflow-y-auto">
          {content}
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}
