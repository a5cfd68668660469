import { FitAddon } from "@xterm/addon-fit";
import { type ITheme, Terminal as Xterm } from "@xterm/xterm";
import "@xterm/xterm/css/xterm.css";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { loadCodeFont, type Theme, useTheme } from "../../client/browser.ts";
import { PALETTES } from "../palette.ts";

const SCROLLBACK_LINES = 10_000;
/** xterm refuses more than 50 MB at once, and the scrollback could not hold it anyway. */
const MAX_WRITE_CHARACTERS = 2_000_000;
const HIDE_CURSOR = "\x1b[?25l";

function colours(theme: Theme): ITheme {
  const { canvas, ink, faint, selection, red, green, yellow, blue, magenta, cyan } = PALETTES[theme];
  return {
    ...{ background: canvas, foreground: ink, selectionBackground: selection, brightBlack: faint },
    ...{ red, green, yellow, blue, magenta, cyan },
  };
}

function openTerminal(element: HTMLElement, fontFamily: string, closing: AbortSignal): Xterm {
  const terminal = new Xterm({
    fontFamily,
    fontSize: 12,
    lineHeight: 1.15,
    convertEol: true,
    disableStdin: true,
    scrollback: SCROLLBACK_LINES,
    minimumContrastRatio: 4.5,
    // A link in a command's output can show one address and lead to another.
    linkHandler: { activate() {} },
  });
  const fit = new FitAddon();
  terminal.loadAddon(fit);
  // It takes no input, so Tab and copying stay the browser's. Shift with Page Up or Page Down scrolls.
  terminal.attachCustomKeyEventHandler(({ key }) => key.startsWith("Page"));
  terminal.open(element);
  fit.fit();
  terminal.write(HIDE_CURSOR);
  const observer = new ResizeObserver(() => fit.fit());
  observer.observe(element);
  closing.addEventListener("abort", () => {
    observer.disconnect();
    terminal.dispose();
  });
  return terminal;
}

export function Terminal({ pieces }: { pieces: readonly string[] }): ReactNode {
  const theme = useTheme();
  const element = useRef<HTMLDivElement>(null);
  const written = useRef(0);
  const [terminal, setTerminal] = useState<Xterm | null>(null);

  useEffect(() => {
    const closing = new AbortController();
    void loadCodeFont().then((fontFamily) => {
      if (closing.signal.aborted || !element.current) return;
      written.current = 0;
      setTerminal(openTerminal(element.current, fontFamily, closing.signal));
    });
    return () => closing.abort();
  }, []);
  useEffect(() => {
    if (terminal) terminal.options.theme = colours(theme);
  }, [terminal, theme]);
  useEffect(() => {
    if (!terminal) return;
    terminal.write(pieces.slice(written.current).join("").slice(-MAX_WRITE_CHARACTERS));
    written.current = pieces.length;
  }, [terminal, pieces]);

  return (
    <div
      ref={element}
      className={`h-full overflow-hidden [&_.xterm-viewport]:bg-canvas! ${terminal ? "" : "invisible"}`}
    />
  );
}
