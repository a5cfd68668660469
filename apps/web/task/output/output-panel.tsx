import type { RunState } from "@proofloop/engine/core";
import { type CommandSource, type Proof, ProofRunName } from "@proofloop/engine/protocol";
import { Tabs } from "radix-ui";
import { memo, type ReactNode, useEffect, useState } from "react";
import { Spinner } from "../../ui/state.tsx";
import type { Output } from "../log/output.ts";
import { RUN_NAMES } from "../run-names.ts";
import { Terminal } from "./terminal.tsx";

const SOURCES: { source: CommandSource; label: string; meaning: string }[] = [
  { source: "agent", label: "Agent", meaning: "Commands that the agents ran" },
  { source: "setup", label: "Setup", meaning: "Setting up the agents' workspace" },
  ...ProofRunName.options.map((source) => ({ source, label: `Proof ${source}`, meaning: RUN_NAMES[source] })),
];

/** Run D is meant to fail, so a verdict is about run B, unless it is the old tests that fail. */
function decidingRun(proof: Proof | null): CommandSource {
  return proof?.verdict === "disputed" && proof.findings.some(({ kind }) => kind === "base_tests_fail") ? "C" : "B";
}

export const OutputPanel = memo(function OutputPanel({
  state: { proof },
  output,
  asked,
}: {
  state: RunState;
  output: Output;
  /** A new object each time that another pane asks for a source to be shown. */
  asked: { source: CommandSource } | null;
}): ReactNode {
  const [chosen, setChosen] = useState<CommandSource | null>(null);
  useEffect(() => {
    if (asked) setChosen(asked.source);
  }, [asked]);
  const running = new Set(Object.values(output.running).map(({ source }) => source));
  const isProofOver = running.size === 0 && (output.latest === "C" || output.latest === "D");
  const shown = chosen ?? (isProofOver ? decidingRun(proof) : output.latest) ?? "agent";
  const sources = SOURCES.filter(({ source }) => source === "agent" || output.channels[source]);
  const pieces = output.channels[shown]?.pieces;
  return (
    <Tabs.Root value={shown} onValueChange={(source) => setChosen(source as CommandSource)} asChild>
      <section aria-label="Command output" className="flex h-full flex-col">
        <div className="flex h-9 shrink-0 items-center gap-3 px-1.5">
          <Tabs.List aria-label="Who ran the commands" className="flex gap-0.5 overflow-x-auto [scrollbar-width:none]">
            {sources.map(({ source, label, meaning }) => (
              <Tabs.Trigger
                key={source}
                value={source}
                title={meaning}
                className="flex h-6 items-center gap-1.5 rounded-md px-2 text-xs font-medium whitespace-nowrap text-faint hover:text-ink aria-selected:bg-hover aria-selected:text-ink"
              >
                {label}
                {running.has(source) && <Spinner className="size-3! text-running" />}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          <span className="flex-1 truncate pr-1.5 text-right text-xs text-faint max-sm:hidden">
            {SOURCES.find(({ source }) => source === shown)?.meaning}
          </span>
        </div>
        <Tabs.Content value={shown} tabIndex={-1} className="min-h-0 flex-1 pb-1 pl-3.5">
          {pieces ? (
            <Terminal key={shown} pieces={pieces} />
          ) : (
            <p className="text-faint">No agent has run a command.</p>
          )}
        </Tabs.Content>
      </section>
    </Tabs.Root>
  );
});
