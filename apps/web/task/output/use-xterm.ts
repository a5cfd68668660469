import { ignoreHarmfulEscapes } from "@proofloop/engine/protocol";
import { FitAddon } from "@xterm/addon-fit";
import { type ITerminalOptions, type ITheme, Terminal as Xterm } from "@xterm/xterm";
import "@xterm/xterm/css/xterm.css";
import { type RefObject, useEffect, useRef, useState } from "react";
import { loadCodeFont, type Theme, useTheme } from "../../client/browser.ts";
import { PALETTES } from "../palette.ts";

export const XTERM_BOX = "h-full overflow-hidden [&_.xterm-viewport]:bg-canvas!";

export interface Opened {
  terminal: Xterm;
  fit: FitAddon;
  element: HTMLElement;
}

function colours(theme: Theme): ITheme {
  const { canvas, ink, faint, selection, red, green, yellow, blue, magenta, cyan } = PALETTES[theme];
  return {
    ...{ background: canvas, foreground: ink, selectionBackground: selection, cursor: ink, cursorAccent: canvas },
    ...{ red, green, yellow, blue, magenta, cyan, brightBlack: faint },
    ...{ brightRed: red, brightGreen: green, brightYellow: yellow },
    ...{ brightBlue: blue, brightMagenta: magenta, brightCyan: cyan },
  };
}

/**
 * An xterm in the page's font and theme, once that font has loaded. `options` must not change. No addon for links,
 * images or the clipboard is loaded, so output can do nothing but draw.
 */
export function useXterm(options: ITerminalOptions): [RefObject<HTMLDivElement | null>, Opened | null] {
  const theme = useTheme();
  const box = useRef<HTMLDivElement>(null);
  const [opened, setOpened] = useState<Opened | null>(null);

  useEffect(() => {
    const closing = new AbortController();
    void loadCodeFont().then((fontFamily) => {
      const element = box.current;
      if (closing.signal.aborted || !element) return;
      const look = { fontFamily, fontSize: 12, lineHeight: 1.15, minimumContrastRatio: 4.5 };
      // It would report every malformed escape on the console.
      const [terminal, fit] = [new Xterm({ ...look, logLevel: "off", ...options }), new FitAddon()];
      ignoreHarmfulEscapes(terminal.parser);
      terminal.loadAddon(fit);
      terminal.open(element);
      closing.signal.addEventListener("abort", () => terminal.dispose());
      setOpened({ terminal, fit, element });
    });
    return () => closing.abort();
  }, [options]);
  useEffect(() => {
    if (opened) opened.terminal.options.theme = colours(theme);
  }, [opened, theme]);

  return [box, opened];
}
