import type { ReactNode } from "react";

/** The frame of a list beside the editor. */
export function SidePane({
  title,
  tools,
  children,
}: {
  title: string;
  tools?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section aria-label={title} className="flex h-full min-h-0 flex-col bg-panel">
      <div className="flex h-9 shrink-0 items-center gap-0.5 border-b pr-1.5 pl-3">
        <h2 className="flex-1 font-medium">{title}</h2>
        {tools}
      </div>
      {children}
    </section>
  );
}
