import type { SandboxKind } from "@proofloop/engine/protocol";
import { Box, ShieldOff } from "lucide-react";
import type { ReactNode } from "react";

interface StatusItemProps {
  icon?: ReactNode;
  title: string;
  className?: string;
  children: ReactNode;
}

export function StatusItem({ icon, title, className = "", children }: StatusItemProps): ReactNode {
  return (
    <span title={title} className={`flex min-w-0 items-center gap-1.5 tabular-nums *:[svg]:size-3! ${className}`}>
      {icon}
      <span className="truncate">{children}</span>
    </span>
  );
}

export function SandboxItem({ kind }: { kind: SandboxKind | null }): ReactNode {
  const isContained = kind !== null && kind !== "none";
  return (
    <StatusItem
      icon={isContained ? <Box /> : <ShieldOff />}
      title="Where commands run"
      className={isContained ? "" : "text-bad"}
    >
      {isContained ? `${kind} sandbox` : "No sandbox"}
    </StatusItem>
  );
}
