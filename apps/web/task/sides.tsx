import { Brain, FileDiff, Files, GitCommitVertical, Search } from "lucide-react";
import type { ReactNode } from "react";
import { ActivityButton } from "../shell/activity-bar.tsx";

export type Side = "changes" | "files" | "search" | "timeline" | "context";

export const SIDES: { name: Side; label: string; keys: string; icon: ReactNode }[] = [
  { name: "changes", label: "Changes", keys: "c", icon: <FileDiff /> },
  { name: "files", label: "Files", keys: "f", icon: <Files /> },
  { name: "search", label: "Search", keys: "mod+shift+f", icon: <Search /> },
  { name: "timeline", label: "Timeline", keys: "y", icon: <GitCommitVertical /> },
  { name: "context", label: "Context", keys: "p", icon: <Brain /> },
];

interface SideButtonsProps {
  side: Side | null;
  onToggle(side: Side): void;
}

export function SideButtons({ side, onToggle }: SideButtonsProps): ReactNode {
  return SIDES.map(({ name, label, keys, icon }) => (
    <ActivityButton
      key={name}
      label={label}
      shortcut={keys.length === 1 ? keys : undefined}
      aria-pressed={name === side}
      onClick={() => onToggle(name)}
    >
      {icon}
    </ActivityButton>
  ));
}

/** The same choice for a phone, which has no room for it in the activity bar. */
export function SideSwitcher({ side, onToggle }: SideButtonsProps): ReactNode {
  return (
    <div className="flex shrink-0 gap-0.5 border-b bg-panel p-1">
      {SIDES.map(({ name, label, icon }) => (
        <button
          key={name}
          type="button"
          aria-pressed={name === side}
          onClick={() => onToggle(name)}
          className="flex h-7 flex-auto items-center justify-center gap-1 rounded-md text-xs font-medium text-faint aria-pressed:bg-hover aria-pressed:text-ink max-[24rem]:*:[svg]:hidden"
        >
          {icon}
          {name === "changes" ? "Changed" : label}
        </button>
      ))}
    </div>
  );
}
