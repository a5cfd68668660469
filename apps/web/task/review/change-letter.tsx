import type { ReactNode } from "react";
import type { Entry } from "./entries.ts";

type Sides = Pick<Entry, "from" | "before" | "after">;

function kindOf({ from, before, after }: Sides): [word: string, tone: string] {
  if (from !== undefined) return ["Renamed", "text-muted"];
  return !before ? ["Added", "text-good"] : !after ? ["Deleted", "text-bad"] : ["Modified", "text-muted"];
}

export function ChangeLetter({ entry }: { entry: Sides }): ReactNode {
  const [word, tone] = kindOf(entry);
  return (
    <span
      role="img"
      aria-label={word}
      className={`w-3.5 shrink-0 text-center font-mono text-[11px] font-semibold ${tone}`}
    >
      {word.charAt(0)}
    </span>
  );
}
