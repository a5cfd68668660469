import type { CommandSource } from "@proofloop/engine/protocol";
import { type RefObject, useEffect, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useIsWide } from "../client/browser.ts";
import { useCommands } from "../shell/commands.ts";
import type { NarrowPane } from "./layouts.tsx";
import { useShellCommands } from "./output/shell-commands.ts";
import { goTo, goToSwarm, goToTeam, type Place, WHOLE_SWARM } from "./place.ts";
import { SIDES, type Side } from "./sides.tsx";
import type { WorkbenchActions } from "./workbench-context.ts";

export interface PaneState {
  isWide: boolean;
  pane: NarrowPane;
  side: Side | null;
  showsOutput: boolean;
  askedOutput: { source: CommandSource } | null;
  composer: RefObject<HTMLTextAreaElement | null>;
  need: RefObject<HTMLDivElement | null>;
  search: RefObject<HTMLInputElement | null>;
  actions: WorkbenchActions & { showEditor(): void };
  setPane(pane: NarrowPane): void;
  toggleSide(side: Side): void;
  toggleOutput(): void;
}

/**
 * Which of the workbench's panes show, and the commands that move between them.
 * With `needsRoom`, the output stays hidden until it is asked for.
 */
export function usePanes(place: Place, needsRoom: boolean): PaneState {
  const isWide = useIsWide();
  const composer = useRef<HTMLTextAreaElement>(null);
  const need = useRef<HTMLDivElement>(null);
  const search = useRef<HTMLInputElement>(null);
  const [pane, setPane] = useState<NarrowPane>(
    place.swarm || place.team ? "crew" : place.path || place.side || place.live ? "code" : "agent",
  );
  const [side, setSide] = useState<Side | null>(place.side ?? "changes");
  const [wantsOutput, setShowsOutput] = useState<boolean | null>(null);
  const showsOutput = wantsOutput ?? !needsRoom;
  const [askedOutput, setAskedOutput] = useState<PaneState["askedOutput"]>(null);

  useEffect(() => {
    const linked = side === "context" ? side : null;
    if (linked !== place.side) goTo({ side: linked });
  }, [side, place.side]);

  const actions = useMemo((): PaneState["actions"] => {
    function showEditor(): void {
      setPane("code");
      if (!isWide) setSide((shown) => (shown === "changes" ? shown : null));
    }
    return {
      showEditor,
      open(path, { line = null, edit = false } = {}) {
        goTo({ path, line, edit });
        showEditor();
      },
      showOutput(source) {
        setShowsOutput(true);
        setPane("output");
        setAskedOutput({ source });
      },
      showSwarm(asked) {
        goToSwarm(asked ? { ...WHOLE_SWARM, ...asked } : {});
        setPane("crew");
      },
      showTeam(agent) {
        goToTeam(agent ? { agent, tab: null } : {});
        setPane("crew");
      },
      showLive(live) {
        goTo({ path: null, line: null, edit: false, live });
        showEditor();
      },
      focusComposer() {
        flushSync(() => setPane("agent"));
        composer.current?.focus();
      },
    };
  }, [isWide]);

  function toggleSide(name: Side): void {
    if (name === side) setSide(null);
    else showSide(name);
  }
  function showSide(name: Side): void {
    flushSync(() => {
      setSide(name);
      setPane("code");
    });
    if (name === "search") search.current?.select();
  }
  const toggleOutput = (): void => setShowsOutput(!showsOutput);
  useShellCommands(() => {
    setShowsOutput(true);
    setPane("output");
  });
  function focusNeed(): void {
    flushSync(() => setPane("agent"));
    need.current?.querySelector<HTMLElement>("input, button, a")?.focus();
  }

  useCommands([
    { title: "Go to what the task needs from you", group: "Task", keys: "a", run: focusNeed },
    { title: "Write to the agent", group: "Task", keys: "m", run: actions.focusComposer },
    { title: "Show the task and its plan", group: "Task", keys: "t", run: () => actions.open(null) },
    { title: "Show the preview", group: "Task", run: () => actions.showLive("preview") },
    { title: "Show the desktop", group: "Task", run: () => actions.showLive("desktop") },
    ...SIDES.map(({ name, label, keys }) => ({
      title: name === "search" ? "Search the workspace" : `Show or hide the ${label.toLowerCase()}`,
      group: "View" as const,
      keys,
      run: () => (name === "search" ? showSide : toggleSide)(name),
    })),
    { title: "Show or hide the output", group: "View", keys: "o", run: toggleOutput },
  ]);
  return {
    isWide,
    pane,
    side,
    showsOutput,
    askedOutput,
    composer,
    need,
    search,
    actions,
    setPane,
    toggleSide,
    toggleOutput,
  };
}
