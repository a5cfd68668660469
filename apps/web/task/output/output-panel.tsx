import type { RunState } from "@proofloop/engine/core";
import type { CommandSource } from "@proofloop/engine/protocol";
import { Plus, SquareTerminal, X } from "lucide-react";
import { Tabs } from "radix-ui";
import { memo, type ReactNode, useEffect, useRef, useState } from "react";
import { useCommands } from "../../shell/commands.ts";
import { IconButton } from "../../ui/button.tsx";
import { Keys } from "../../ui/keys.tsx";
import { reveal } from "../../ui/reveal.ts";
import { Spinner } from "../../ui/state.tsx";
import { PANEL_TAB } from "../../ui/tab.ts";
import type { Output } from "../log/output.ts";
import { ShellScreen } from "./shell-screen.tsx";
import { ShellStatus } from "./shell-status.tsx";
import { followedSource, SOURCES } from "./sources.ts";
import { Terminal } from "./terminal.tsx";
import { useShellChoice } from "./use-shell-choice.ts";

export const OutputPanel = memo(function OutputPanel({
  state: { id, proof },
  output,
  asked,
}: {
  state: RunState;
  output: Output;
  /** A new object each time that another pane asks for a source to be shown. */
  asked: { source: CommandSource } | null;
}): ReactNode {
  const panel = useRef<HTMLElement>(null);
  const { link, view, shell, focus, choose, open, close } = useShellChoice(id, { panel, asked });
  const [source, setSource] = useState<CommandSource | null>(null);
  useEffect(() => {
    if (asked) setSource(asked.source);
  }, [asked]);
  useCommands(shell ? [{ title: "Close this shell", group: "View", run: close }] : []);

  const running = new Set(Object.values(output.running).map((command) => command.source));
  const shownSource = source ?? followedSource(output, proof);
  const sources = SOURCES.filter(
    (each) => ["agent", shownSource].includes(each.source) || output.channels[each.source],
  );
  const last = output.channels[shownSource]?.last;
  const show = (value: string): void => {
    const picked = SOURCES.find((each) => each.source === value)?.source;
    if (picked) setSource(picked);
    choose(picked ? null : value);
  };

  return (
    <Tabs.Root value={shell?.id ?? shownSource} onValueChange={show} asChild>
      <section ref={panel} aria-label="Command output" className="flex h-full flex-col">
        <div className="flex h-9 shrink-0 items-center gap-0.5 px-1.5">
          <Tabs.List aria-label="Who ran the commands" className="flex gap-0.5 overflow-x-auto [scrollbar-width:none]">
            {sources.map(({ source: value, label, meaning }) => (
              <Tabs.Trigger key={value} value={value} title={meaning} className={PANEL_TAB}>
                {label}
                {running.has(value) && <Spinner className="size-3! text-running" />}
              </Tabs.Trigger>
            ))}
            {view.tabs.map((tab) => (
              <Tabs.Trigger
                key={tab.id}
                value={tab.id}
                ref={tab === shell ? reveal : null}
                className={PANEL_TAB}
                onClick={() => choose(tab.id, "focus")}
              >
                <SquareTerminal className="size-3!" />
                {tab.state === "ended" ? "Ended" : `Shell ${tab.number}`}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          <button
            type="button"
            aria-label="New shell"
            title="New shell"
            className={`${PANEL_TAB} hover:bg-hover`}
            onClick={open}
          >
            <Plus />
            {view.tabs.length === 0 && "Shell"}
          </button>
          <span className="flex min-w-0 flex-1 items-center justify-end gap-1.5 overflow-hidden px-1.5 text-xs text-faint *:max-sm:hidden">
            {shell && <Keys keys="ctrl+`" />}
            <span className="truncate">
              {shell ? "leaves the shell" : SOURCES.find((each) => each.source === shownSource)?.meaning}
            </span>
          </span>
          {shell && (
            <IconButton label="Close this shell" onClick={close}>
              <X />
            </IconButton>
          )}
        </div>
        <div className="relative min-h-0 flex-1">
          <Tabs.Content value={shownSource} tabIndex={-1} className="h-full pb-1 pl-3.5">
            {last ? (
              <Terminal key={shownSource} last={last} />
            ) : (
              <p className="text-faint">
                {shownSource === "agent"
                  ? "No agent has run a command."
                  : "This code had been checked already, so the run was not repeated. The proof has its result."}
              </p>
            )}
          </Tabs.Content>
          {/* They stay mounted and keep their size, so that switching redraws nothing and an ended one can be read. */}
          {view.tabs.map((tab) => (
            <Tabs.Content
              key={tab.id}
              value={tab.id}
              forceMount
              tabIndex={-1}
              className="absolute inset-0 pb-1 pl-3.5 data-[state=inactive]:invisible"
            >
              <ShellScreen link={link} view={view} tab={tab} focus={tab === shell ? focus : null} />
            </Tabs.Content>
          ))}
        </div>
        {shell && (
          <ShellStatus
            view={view}
            tab={shell}
            onDismiss={() => link.dismiss()}
            onReplace={() => {
              link.close(shell.id);
              open();
            }}
          />
        )}
      </section>
    </Tabs.Root>
  );
});
