import { CircleSlash, CloudOff, Info, Lock, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "../../ui/button.tsx";
import type { ShellsView, ShellTab } from "./shell-link.ts";

function Bar(props: { icon: ReactNode; text: string; className?: string; children?: ReactNode }): ReactNode {
  const { icon, text, className = "bg-panel text-muted", children } = props;
  return (
    <div className={`flex min-h-8 shrink-0 items-center gap-2 border-t py-1 pr-1.5 pl-3.5 text-xs ${className}`}>
      {icon}
      <p role="status" className="min-w-0 flex-1 wrap-anywhere">
        {text}
      </p>
      {children}
    </div>
  );
}

interface ShellStatusProps {
  view: ShellsView;
  tab: ShellTab;
  onReplace(): void;
  onDismiss(): void;
}

/** Why the shell takes no keys, or else the worker's latest remark. */
export function ShellStatus({ view: { link, message }, tab, onReplace, onDismiss }: ShellStatusProps): ReactNode {
  if (link === "refused") return <Bar icon={<Lock />} text={message ?? ""} />;
  if (tab.state === "ended") {
    return (
      <Bar icon={<CircleSlash />} text={tab.reason ?? ""}>
        <Button className="h-6! text-ink" onClick={onReplace}>
          Open a new shell
        </Button>
      </Bar>
    );
  }
  if (link === "offline") {
    const text = `Reconnecting. Keys are not sent meanwhile. ${message ?? ""}`;
    return <Bar icon={<CloudOff />} text={text} className="bg-attention/10 text-waiting" />;
  }
  if (!message) return null;
  return (
    <Bar icon={<Info />} text={message}>
      <IconButton label="Dismiss" onClick={onDismiss}>
        <X />
      </IconButton>
    </Bar>
  );
}
