import type { PublicEvent } from "@proofloop/engine/protocol";
import { oneLine, timeOfDay } from "../runs/text.ts";
import { canRedraw, printable } from "../terminal.ts";
import { linesOf } from "./lines.ts";

const FRAMES = [..."⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"];
const FRAME_MS = 120;

export interface TaskProgress {
  /** Text that stays. */
  note(text: string): void;
  show(event: PublicEvent): void;
  /** Says what is under way, on a terminal, until an event says otherwise. */
  doing(activity: string): void;
  /** Takes the live line away, until the next `show` or `doing`. */
  rest(): void;
}

function clock(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** A line for each event that is worth one, and on a terminal a live line below them. */
export function createTaskProgress(stream: NodeJS.WriteStream): TaskProgress {
  const isLive = canRedraw(stream);
  const started = Date.now();
  let [step, command, lastLine] = ["Working", "", ""];
  let timer: NodeJS.Timeout | undefined;

  function draw(above = ""): void {
    const elapsed = Date.now() - started;
    const frame = FRAMES[Math.floor(elapsed / FRAME_MS) % FRAMES.length];
    const live = timer ? oneLine(`${frame} ${clock(elapsed)} ${step} ${command}`, (stream.columns || 80) - 1) : "";
    // Wrapping is off for the live line, because one that wrapped could not be taken back.
    stream.write(isLive ? `\r\x1b[K${above}${live && `\x1b[?7l${live}\x1b[?7h`}` : above);
  }
  function wake(): void {
    if (isLive) timer ??= setInterval(draw, FRAME_MS).unref();
  }

  return {
    note: (text) => draw(`${printable(text)}\n`),
    show(event) {
      if (event.type === "status") step = event.data.message;
      if (event.type === "terminal") command = event.data.exitCode === undefined ? `$ ${event.data.command}` : "";
      wake();
      for (const line of linesOf(event)) {
        if (line !== lastLine) draw(`${timeOfDay(event.timestamp)} ${line}\n`);
        lastLine = line;
      }
    },
    doing(activity) {
      step = activity;
      wake();
    },
    rest() {
      if (!timer) return;
      clearInterval(timer);
      timer = undefined;
      draw();
    },
  };
}
