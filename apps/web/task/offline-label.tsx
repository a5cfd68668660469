import { CloudOff } from "lucide-react";
import type { ReactNode } from "react";

export function OfflineLabel(): ReactNode {
  return (
    <p role="status" className="flex gap-2 border-b bg-attention/10 px-3 py-1 text-xs text-waiting">
      <CloudOff className="mt-0.5" />
      Offline. This page keeps trying to reach the server, and will catch up.
    </p>
  );
}
