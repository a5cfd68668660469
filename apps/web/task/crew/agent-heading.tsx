import { ArrowLeft } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../../ui/button.tsx";
import { type Look, Mark } from "../../ui/state.tsx";

interface AgentHeadingProps {
  name: string;
  title?: string;
  figures: string[];
  look: Look | null;
  /** Where the arrow leads. */
  back: { label: string; go(): void };
}

/** Above the pages of the agent that is chosen in a crew's view. */
export function AgentHeading({ name, title, figures, look, back }: AgentHeadingProps): ReactNode {
  return (
    <div className="flex h-9 shrink-0 items-center gap-2 border-b bg-panel pr-3 pl-1.5">
      <IconButton label={back.label} onClick={back.go}>
        <ArrowLeft />
      </IconButton>
      <h2 className="-ml-1 min-w-0 flex-1 truncate font-medium">
        {name} <span className="ml-1 font-normal text-muted">{title}</span>
      </h2>
      <span className="text-xs whitespace-nowrap text-faint max-sm:hidden">{figures.join(" · ")}</span>
      {look && <Mark look={look} />}
    </div>
  );
}
