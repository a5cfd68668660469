import type { RunState } from "@proofloop/engine/core";
import { AppWindow, Images, Monitor } from "lucide-react";
import type { ReactNode } from "react";
import { ComparedPages } from "../evidence/pages.tsx";
import type { LiveView } from "../place.ts";
import { useWorkbench } from "../workbench-context.ts";
import { DesktopPane } from "./desktop-pane.tsx";
import { PreviewPane } from "./preview-pane.tsx";
import { useLive } from "./use-live.ts";

export function LiveTabs({ state, shown }: { state: RunState; shown: LiveView | null }): ReactNode {
  const { showLive } = useWorkbench();
  const live = useLive(state, { isWatching: shown === "preview" || shown === "desktop" });
  const tabs = [
    ...(state.proof?.visual ? [{ view: "pages", label: "Pages", icon: Images, isRunning: false } as const] : []),
    { view: "preview", label: "Preview", icon: AppWindow, isRunning: Boolean(live?.ports.length) },
    { view: "desktop", label: "Desktop", icon: Monitor, isRunning: Boolean(live?.hasDesktop) },
  ] as const;
  return (
    <nav aria-label="Views of the work" className="flex shrink-0">
      {tabs.map(({ view, label, icon: Icon, isRunning }) => (
        <button
          key={view}
          type="button"
          title={label}
          aria-label={isRunning ? `${label}, running` : label}
          aria-current={view === shown}
          onClick={() => showLive(view)}
          className={`flex h-9 items-center gap-1.5 border-l px-2.5 ${view === shown ? "bg-canvas" : "border-b text-muted hover:text-ink"}`}
        >
          <Icon className="text-faint" />
          {(isRunning || view === shown || view === "pages") && <span className="max-sm:hidden">{label}</span>}
          {isRunning && <span className="size-1.5 rounded-full bg-good" />}
        </button>
      ))}
    </nav>
  );
}

export function LivePane({ state, view }: { state: RunState; view: LiveView }): ReactNode {
  if (view === "pages") return <ComparedPages state={state} />;
  return view === "preview" ? <PreviewPane state={state} /> : <DesktopPane state={state} />;
}
