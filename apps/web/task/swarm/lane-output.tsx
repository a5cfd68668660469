import type { CommandSource } from "@proofloop/engine/protocol";
import { SquareTerminal } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Placeholder } from "../../ui/placeholder.tsx";
import { Spinner } from "../../ui/state.tsx";
import { PANEL_TAB } from "../../ui/tab.ts";
import type { Output } from "../log/output.ts";
import { SOURCES } from "../output/sources.ts";
import { Terminal } from "../output/terminal.tsx";

export function LaneOutput({ output: { channels, running, latest } }: { output: Output }): ReactNode {
  const [chosen, choose] = useState<CommandSource | null>(null);
  const shown = chosen ?? latest;
  const last = shown && channels[shown]?.last;
  if (!last) return <Placeholder icon={<SquareTerminal />} title="No command has run here yet" />;
  return (
    <div className="flex h-full flex-col">
      <div className="flex h-8 shrink-0 items-center gap-0.5 px-1.5">
        {SOURCES.filter(({ source }) => channels[source]).map(({ source, label }) => (
          <button
            key={source}
            type="button"
            aria-pressed={source === shown}
            onClick={() => choose(source)}
            className={`${PANEL_TAB} aria-pressed:text-ink aria-pressed:underline aria-pressed:underline-offset-6`}
          >
            {/* A unit's checks are run as a proof's run B is, but they are no proof. */}
            {source === "B" ? "Checks" : label}
            {Object.values(running).some((command) => command.source === source) && (
              <Spinner className="size-3! text-running" />
            )}
          </button>
        ))}
      </div>
      <div className="min-h-0 flex-1 pb-1 pl-3.5">
        <Terminal key={shown} last={last} />
      </div>
    </div>
  );
}
