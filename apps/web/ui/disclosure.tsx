import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

interface DisclosureProps {
  summary: ReactNode;
  startsOpen?: boolean;
  className?: string;
  children: ReactNode;
}

/** A row that opens. What it hides is not rendered, so a long transcript stays light. */
export function Disclosure({ summary, startsOpen = false, className = "", children }: DisclosureProps): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
        className={`flex min-h-6 w-full min-w-0 items-center gap-2 text-left hover:bg-hover ${className}`}
      >
        {summary}
        <ChevronRight className={`size-3! text-faint transition-transform ${isOpen ? "rotate-90" : ""}`} />
      </button>
      {isOpen && children}
    </>
  );
}
