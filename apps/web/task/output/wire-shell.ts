import { ACKNOWLEDGED_CHARACTERS, MAX_COLUMNS, MAX_ROWS, type TerminalSize } from "@proofloop/engine/protocol";
import type { Terminal } from "@xterm/xterm";
import type { ShellLink } from "./shell-link.ts";
import type { Opened } from "./use-xterm.ts";

const RESIZE_PAUSE_MS = 120;
const FULL_RESET = "\x1bc";

export function sizeFor({ fit, terminal }: Opened): TerminalSize {
  const { cols, rows } = fit.proposeDimensions() ?? terminal;
  return { cols: Math.min(cols || terminal.cols, MAX_COLUMNS), rows: Math.min(rows || terminal.rows, MAX_ROWS) };
}

/** The worker's own terminal answers these, so that a program gets one answer however many pages look on. */
function leaveQuestionsUnanswered({ parser }: Terminal): void {
  const questions = [
    { final: "c" },
    { prefix: ">", final: "c" },
    { final: "n" },
    { prefix: "?", final: "n" },
    { intermediates: "$", final: "p" },
    { prefix: "?", intermediates: "$", final: "p" },
  ];
  for (const question of questions) parser.registerCsiHandler(question, () => true);
  parser.registerDcsHandler({ intermediates: "$", final: "q" }, () => true);
}

/** Ctrl+C copies while text is selected, and interrupts otherwise. */
function copyWithControlC(terminal: Terminal): void {
  terminal.attachCustomKeyEventHandler(({ type, ctrlKey, metaKey, altKey, shiftKey, key }) => {
    if (!ctrlKey || metaKey || altKey || shiftKey || key !== "c" || !terminal.hasSelection()) return true;
    if (type === "keydown") setTimeout(() => terminal.clearSelection());
    return false;
  });
}

/** Joins an xterm to a shell, and gives the way to part them. Its size is the worker's, which the last page to ask sets. */
export function wireShell(opened: Opened, link: ShellLink, shell: string): () => void {
  const { terminal, element } = opened;
  let drawn = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function draw(text: string): void {
    terminal.write(text, () => {
      drawn += text.length;
      if (drawn < ACKNOWLEDGED_CHARACTERS) return;
      link.send({ type: "drawn", shell, characters: drawn });
      drawn = 0;
    });
  }

  function askForSize(): void {
    clearTimeout(timer);
    timer = setTimeout(() => {
      const size = sizeFor(opened);
      const fits = size.cols === terminal.cols && size.rows === terminal.rows;
      if (!fits && element.offsetParent) link.send({ type: "resize", shell, size });
    }, RESIZE_PAUSE_MS);
  }

  leaveQuestionsUnanswered(terminal);
  copyWithControlC(terminal);
  link.drawers.set(shell, (drawing) => {
    if (drawing.type === "output") return draw(drawing.text);
    // Writes wait in a queue, and what came before this was meant for the old size.
    terminal.write(drawing.type === "screen" ? FULL_RESET : "", () =>
      terminal.resize(drawing.size.cols, drawing.size.rows),
    );
    if (drawing.type === "screen") draw(drawing.text);
  });
  const typing = terminal.onData((text) => link.type(shell, text));
  const observer = new ResizeObserver(askForSize);
  observer.observe(element);
  element.addEventListener("focusin", askForSize);

  return () => {
    clearTimeout(timer);
    link.drawers.delete(shell);
    typing.dispose();
    observer.disconnect();
    element.removeEventListener("focusin", askForSize);
  };
}
