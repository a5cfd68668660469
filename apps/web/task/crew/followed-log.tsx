import type { ReactNode, RefObject } from "react";
import { useFollow } from "../agent/use-follow.ts";

interface FollowedLogProps {
  label: string;
  children(scroller: RefObject<HTMLElement | null>): ReactNode;
}

/** What a crew's agents have told each other, kept at its latest. */
export function FollowedLog({ label, children }: FollowedLogProps): ReactNode {
  const { scroller, content } = useFollow();
  return (
    <div
      ref={scroller}
      role="log"
      aria-label={label}
      aria-live="off"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach
      tabIndex={0}
      className="h-full overflow-y-auto"
    >
      <div ref={content}>{children(scroller)}</div>
    </div>
  );
}
