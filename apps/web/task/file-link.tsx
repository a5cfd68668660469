import type { ReactNode } from "react";
import { useWorkbench } from "./workbench-context.ts";

/** A path, which opens its diff when it has one. */
export function FileLink({ path, line, isChanged }: { path: string; line?: number; isChanged: boolean }): ReactNode {
  const { open } = useWorkbench();
  const text = line === undefined ? path : `${path}:${line}`;
  const look = "text-left font-mono text-xs text-muted wrap-anywhere";
  if (!isChanged) return <span className={look}>{text}</span>;
  return (
    <button type="button" className={`link ${look}`} onClick={() => open(path)}>
      {text}
    </button>
  );
}
