import { type ReactNode, useEffect, useRef } from "react";
import { type Piece, textSince } from "../log/output.ts";
import { useXterm, XTERM_BOX } from "./use-xterm.ts";

const OPTIONS = { convertEol: true, disableStdin: true, scrollback: 10_000 };
/** The scrollback could hardly hold more. */
const MAX_WRITE_CHARACTERS = 1_000_000;
const HIDE_CURSOR = "\x1b[?25l";

/** What commands have printed, from the log. */
export function Terminal({ last }: { last: Piece }): ReactNode {
  const [box, opened] = useXterm(OPTIONS);
  const shown = useRef<Piece | null>(null);

  useEffect(() => {
    if (!opened) return;
    const { terminal, fit, element } = opened;
    // It takes no input, so Tab and copying stay the browser's. Shift with Page Up or Page Down scrolls.
    terminal.attachCustomKeyEventHandler(({ key }) => key.startsWith("Page"));
    terminal.write(HIDE_CURSOR);
    shown.current = null;
    fit.fit();
    const observer = new ResizeObserver(() => fit.fit());
    observer.observe(element);
    return () => observer.disconnect();
  }, [opened]);
  useEffect(() => {
    if (!opened) return;
    opened.terminal.write(textSince(shown.current, last, MAX_WRITE_CHARACTERS));
    shown.current = last;
  }, [opened, last]);

  return <div ref={box} className={`${XTERM_BOX} ${opened ? "" : "invisible"}`} />;
}
