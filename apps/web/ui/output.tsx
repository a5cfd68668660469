import type { ReactNode } from "react";

export function Output({ label, children }: { label: string; children: string }): ReactNode {
  return (
    <section
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach
      tabIndex={0}
      className="max-h-64 overflow-y-auto rounded-md border bg-canvas p-2"
    >
      <pre className="text-xs whitespace-pre-wrap text-muted wrap-anywhere">{children.trimEnd() || "No output."}</pre>
    </section>
  );
}
