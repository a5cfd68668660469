import { Tabs } from "radix-ui";
import type { ReactNode } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";
import type { Crew } from "./crew/crew.ts";
import { SIDES, type Side } from "./sides.tsx";

type Panes = Record<Side | "switcher" | "editor" | "output" | "agent", ReactNode>;
export type NarrowPane = "agent" | "crew" | "code" | "output";

export const SEPARATOR = "bg-line outline-none transition-colors hover:bg-faint focus-visible:bg-running";

/** The changes and the search stay mounted, for the sake of the review's keys and of what was searched for. */
function SideStack({ panes, side }: { panes: Panes; side: Side | null }): ReactNode {
  return SIDES.map(({ name }) => (
    <div key={name} hidden={name !== side} className="h-full">
      {(name === side || name === "changes" || name === "search") && panes[name]}
    </div>
  ));
}

export function WideLayout({
  panes,
  side,
  showsOutput,
}: {
  panes: Panes;
  side: Side | null;
  showsOutput: boolean;
}): ReactNode {
  return (
    <Group className="min-h-0 flex-1">
      {side ? (
        <>
          <Panel id="side" defaultSize={232} minSize={160} maxSize={520} groupResizeBehavior="preserve-pixel-size">
            <SideStack panes={panes} side={side} />
          </Panel>
          <Separator aria-label="Resize the side bar" className={`w-px ${SEPARATOR}`} />
        </>
      ) : (
        <div hidden>{panes.changes}</div>
      )}
      <Panel id="centre" minSize={280}>
        <Group orientation="vertical">
          <Panel id="editor" minSize={120}>
            {panes.editor}
          </Panel>
          {showsOutput && (
            <>
              <Separator aria-label="Resize the output" className={`h-px ${SEPARATOR}`} />
              <Panel id="output" defaultSize="28%" minSize={80}>
                {panes.output}
              </Panel>
            </>
          )}
        </Group>
      </Panel>
      <Separator aria-label="Resize the agent panel" className={`w-px ${SEPARATOR}`} />
      <Panel id="agent" defaultSize={420} minSize={340} maxSize="60%" groupResizeBehavior="preserve-pixel-size">
        {panes.agent}
      </Panel>
    </Group>
  );
}

interface NarrowLayoutProps {
  panes: Panes;
  crew: Crew | null;
  pane: NarrowPane;
  onPane(pane: NarrowPane): void;
  /** Any but the changes takes the editor's place until a file is chosen in it. */
  side: Side | null;
  changed: number;
  needsPerson: boolean;
}

const TAB =
  "flex h-9 flex-auto items-center justify-center gap-1.5 border-b whitespace-nowrap font-medium text-muted aria-selected:border-ink aria-selected:text-ink";

export function NarrowLayout({
  panes,
  crew,
  pane: asked,
  onPane,
  side,
  changed,
  needsPerson,
}: NarrowLayoutProps): ReactNode {
  const pane = asked === "crew" && !crew ? "agent" : asked;
  const isBrowsing = side !== null && side !== "changes";
  return (
    <Tabs.Root
      value={pane}
      onValueChange={(next) => onPane(next as NarrowPane)}
      className="flex min-h-0 flex-1 flex-col"
    >
      <Tabs.List aria-label="Panes" className="flex shrink-0 bg-panel">
        <Tabs.Trigger value="agent" className={TAB}>
          Agent
          {needsPerson && <span className="text-xs text-waiting">needs you</span>}
        </Tabs.Trigger>
        {crew && (
          <Tabs.Trigger value="crew" className={TAB}>
            {crew.label}
          </Tabs.Trigger>
        )}
        <Tabs.Trigger value="code" className={TAB}>
          Changes
          {changed > 0 && <span className="text-xs text-faint">{changed}</span>}
        </Tabs.Trigger>
        <Tabs.Trigger value="output" className={TAB}>
          Output
        </Tabs.Trigger>
      </Tabs.List>
      {/* It stays mounted, so that a half-filled answer survives a look at the diff. */}
      <Tabs.Content value="agent" forceMount hidden={pane !== "agent"} className="min-h-0 flex-1">
        {panes.agent}
      </Tabs.Content>
      {crew && (
        <Tabs.Content value="crew" className="min-h-0 flex-1">
          {crew.view}
        </Tabs.Content>
      )}
      <Tabs.Content value="code" className="flex min-h-0 flex-1 flex-col">
        {panes.switcher}
        {isBrowsing ? (
          <div className="min-h-0 flex-1">{panes[side]}</div>
        ) : (
          <>
            {side && <div className="flex max-h-36 shrink-0 flex-col border-b">{panes.changes}</div>}
            <div className="min-h-0 flex-1">{panes.editor}</div>
          </>
        )}
      </Tabs.Content>
      <Tabs.Content value="output" className="min-h-0 flex-1">
        {panes.output}
      </Tabs.Content>
    </Tabs.Root>
  );
}
