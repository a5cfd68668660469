import { canRedraw } from "../terminal.ts";

/** The terminal's second screen, on which long lines are cut instead of wrapped. */
const ENTER = "\x1b[?1049h\x1b[?7l";
const LEAVE = "\x1b[?7h\x1b[?1049l";

export interface Screen {
  /** Replaces what is shown. Lines that don't fit are left out. */
  draw(lines: string[]): void;
  /** Puts back what the terminal showed before. */
  close(): void;
}

/** Null where the output is not a terminal that can be redrawn. */
export function openScreen(stream: NodeJS.WriteStream): Screen | null {
  if (!canRedraw(stream)) return null;
  function close(): void {
    process.off("exit", close);
    stream.write(LEAVE);
  }
  // Ctrl-C may end the process in the middle of a request.
  process.on("exit", close);
  stream.write(ENTER);
  return {
    close,
    draw(lines) {
      const shown = lines.slice(0, stream.rows || 24).map((line) => `\x1b[2K${line}`);
      stream.write(`\x1b[H${shown.join("\n")}\x1b[J`);
    },
  };
}
