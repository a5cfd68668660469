import type { ReactNode } from "react";

/** Plain text in which only `backticks` mean anything, since it may quote paths, test names and output. */
export function Sentence({ children }: { children: string }): ReactNode {
  const parts = children.split(/`([^`\n]+)`/);
  return (
    <span className="markdown space-y-0! whitespace-pre-wrap">
      {parts.map((part, place) => (place % 2 === 1 ? <code key={place}>{part}</code> : part))}
    </span>
  );
}
