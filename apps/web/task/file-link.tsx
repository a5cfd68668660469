import type { ReactNode } from "react";
import { useWorkbench } from "./workbench-context.ts";

interface FileLinkProps {
  path: string;
  line?: number;
  /** False for a path that a model has only named, which may not exist. */
  isChanged?: boolean;
}

/** A path, which opens its diff or its file. */
export function FileLink({ path, line, isChanged = true }: FileLinkProps): ReactNode {
  const { open } = useWorkbench();
  const text = line === undefined ? path : `${path}:${line}`;
  const look = "text-left font-mono text-xs text-muted wrap-anywhere";
  if (!isChanged) return <span className={look}>{text}</span>;
  return (
    <button type="button" className={`link ${look}`} onClick={() => open(path, { line })}>
      {text}
    </button>
  );
}
