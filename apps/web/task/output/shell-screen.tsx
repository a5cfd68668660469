import { SHELL_SCROLLBACK_LINES } from "@proofloop/engine/protocol";
import { type ReactNode, useEffect, useState } from "react";
import { Spinner } from "../../ui/state.tsx";
import type { ShellLink, ShellsView, ShellTab } from "./shell-link.ts";
import { useXterm, XTERM_BOX } from "./use-xterm.ts";
import { sizeFor, wireShell } from "./wire-shell.ts";

const OPTIONS = { scrollback: SHELL_SCROLLBACK_LINES, cursorStyle: "bar", cursorInactiveStyle: "none" } as const;

interface ShellScreenProps {
  link: ShellLink;
  view: ShellsView;
  tab: ShellTab;
  /** A new object each time that this shell should take the keyboard. */
  focus: object | null;
}

export function ShellScreen({ link, view, tab: { id, number, state }, focus }: ShellScreenProps): ReactNode {
  const [box, opened] = useXterm(OPTIONS);
  const [hasDrawn, setHasDrawn] = useState(false);
  const joining = view.link === "live" && state === "open" ? view.joinings : null;

  useEffect(() => (opened ? wireShell(opened, link, id) : undefined), [opened, link, id]);
  useEffect(() => {
    if (!opened || joining === null) return;
    link.send({ type: "watch", shell: id, size: sizeFor(opened) });
    link.flush(id);
  }, [opened, link, id, joining]);
  useEffect(() => {
    if (!opened || hasDrawn) return;
    const { buffer, onWriteParsed } = opened.terminal;
    const listener = onWriteParsed(() => {
      const { cursorX, cursorY, length, type } = buffer.active;
      if (cursorX + cursorY > 0 || length > opened.terminal.rows || type === "alternate") setHasDrawn(true);
    });
    return () => listener.dispose();
  }, [opened, hasDrawn]);
  useEffect(() => {
    opened?.terminal.textarea?.setAttribute("aria-label", `Shell ${number}. Control and backquote leaves it.`);
  }, [opened, number]);
  useEffect(() => {
    if (focus) opened?.terminal.focus();
  }, [opened, focus]);

  const isUsable = state !== "ended" && view.link !== "offline" && view.link !== "refused";
  return (
    <>
      <div ref={box} className={`${XTERM_BOX} ${opened ? "" : "invisible"}`} />
      {isUsable && !hasDrawn && (
        <p
          role="status"
          className="pointer-events-none absolute inset-0 flex gap-2 bg-canvas pl-3.5 text-xs text-faint"
        >
          <Spinner className="mt-0.5" />
          {state === "open" ? "Opening the sandbox…" : view.link === "live" ? "Waiting for a worker…" : "Connecting…"}
        </p>
      )}
    </>
  );
}
