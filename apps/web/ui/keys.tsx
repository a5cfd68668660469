import type { ReactNode } from "react";
import { keyCaps } from "../client/keyboard.ts";

export function Keys({ keys }: { keys: string }): ReactNode {
  return (
    <span className="flex shrink-0 gap-1">
      {keyCaps(keys).map((cap) => (
        <kbd key={cap} className="min-w-5 rounded-sm border border-edge px-1 text-center font-sans text-xs text-muted">
          {cap}
        </kbd>
      ))}
    </span>
  );
}
