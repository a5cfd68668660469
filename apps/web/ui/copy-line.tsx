import { Check, Copy } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { IconButton } from "./button.tsx";

/** A page that is served over plain HTTP has no `navigator.clipboard`, but may still copy a selection. */
async function copy(element: HTMLElement): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(element.textContent);
    return true;
  } catch {
    getSelection()?.selectAllChildren(element);
    return document.execCommand("copy");
  }
}

export function CopyLine({ label, children }: { label: string; children: string }): ReactNode {
  const line = useRef<HTMLElement>(null);
  const [outcome, setOutcome] = useState<"copied" | "refused" | null>(null);
  return (
    <div>
      <div className="flex items-center gap-2 rounded-md border bg-canvas py-1 pr-1 pl-2.5">
        <code ref={line} className="min-w-0 flex-1 text-xs wrap-anywhere">
          {children}
        </code>
        <IconButton
          label={label}
          onClick={async () => setOutcome(line.current && (await copy(line.current)) ? "copied" : "refused")}
          onBlur={() => setOutcome(null)}
        >
          {outcome === "copied" ? <Check className="text-good" /> : <Copy />}
        </IconButton>
      </div>
      <p role="status" className={outcome === "refused" ? "mt-1 text-xs text-muted" : "sr-only"}>
        {outcome === "copied" && "Copied"}
        {outcome === "refused" && "The browser does not let this page copy. The line is selected: copy it yourself."}
      </p>
    </div>
  );
}
