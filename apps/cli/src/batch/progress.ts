import { type BriefBatch, type BriefTask, isAtRest, waitsForPerson } from "@proofloop/engine/protocol";
import { spending } from "../runs/text.ts";
import { canRedraw, printable } from "../terminal.ts";

const BAR_WIDTH = 20;
const MAX_LINE_CHARACTERS = 300;

export interface Progress {
  /** One line that stays. */
  note(text: string): void;
  show(batch: BriefBatch): void;
  /** Takes the bar away. */
  rest(): void;
}

function outcomeOf({ status, proof, result, error, waiting }: BriefTask): string {
  if (status === "complete") {
    return `${proof?.verdict ?? "unchecked"}, ${result?.pullRequestUrl ?? result?.branch ?? "no branch"}`;
  }
  if (status === "error") return `${error?.code}: ${error?.message}`;
  return waiting ? `waits for you (${waiting.kind})` : "stopped";
}

export function tallyOf(batch: BriefBatch): string {
  const groups = {
    complete: ({ status }: BriefTask) => status === "complete",
    failed: ({ status }: BriefTask) => status === "error",
    cancelled: ({ status }: BriefTask) => status === "cancelled",
    waiting: ({ status }: BriefTask) => waitsForPerson(status),
    running: ({ status }: BriefTask) => status !== "queued" && !isAtRest(status),
    queued: ({ status }: BriefTask) => status === "queued",
  };
  const counts = Object.entries(groups).flatMap(([name, belongs]) => {
    const { length } = batch.tasks.filter(belongs);
    return length > 0 ? `${length} ${name}` : [];
  });
  return `${counts.join(", ")}; ${spending(batch)}`;
}

/** A line for each task as it comes to rest, and on a terminal a bar below them. */
export function createProgress(stream: NodeJS.WriteStream): Progress {
  const hasBar = canRedraw(stream);
  const told = new Map<string, string>();
  let bar = "";

  function draw(above = ""): void {
    // A bar that wrapped could not be taken back.
    stream.write(hasBar ? `\r\x1b[K${above}${bar.slice(0, (stream.columns || 80) - 1)}` : above);
  }
  const note: Progress["note"] = (text) => draw(`${printable(text).replace(/\s+/g, " ")}\n`);

  return {
    note,
    show(batch) {
      const resting = batch.tasks.filter(({ status }) => isAtRest(status));
      const share = `${resting.length}/${batch.tasks.length}`;
      for (const task of resting) {
        const line = `${task.status} ${task.name} "${task.ref ?? task.title}": ${outcomeOf(task)}`;
        if (told.get(task.id) !== line) note(`[${share}] ${line.slice(0, MAX_LINE_CHARACTERS)}`);
        told.set(task.id, line);
      }
      const filled = Math.floor((BAR_WIDTH * resting.length) / batch.tasks.length);
      bar = `${"█".repeat(filled).padEnd(BAR_WIDTH, "░")} ${share}  ${tallyOf(batch)}`;
      draw();
    },
    rest() {
      bar = "";
      draw();
    },
  };
}
