import { MAX_TEXT_CHARACTERS } from "../protocol/index.ts";
import { createBell } from "../support/bell.ts";
import { untilAborted } from "../support/until-aborted.ts";
import { cutMiddle } from "../tools/text.ts";
import type { Move } from "./moves.ts";

const MOST_MOVES = 200;
const HALF = MAX_TEXT_CHARACTERS / 2;

function clipped(text: string): string {
  const { start, cutBytes, end } = cutMiddle(text, HALF, HALF);
  return cutBytes === 0 ? text : `${start}…${end}`;
}

/** A report is only a record, so it can be cut. */
function bounded(move: Move): Move {
  if (move.kind !== "report") return move;
  const json = JSON.stringify(move.input ?? {});
  const input = json.length > MAX_TEXT_CHARACTERS ? { input: clipped(json) } : move.input;
  return { ...move, input, result: { ...move.result, text: clipped(move.result.text) } };
}

function isWanted(move: Move): boolean {
  return move.kind !== "model" || !move.gone.aborted;
}

/** A move is taken off only once it is in the log, so the effects that take them may stop at any point. */
export class MoveQueue {
  private moves: Move[] = [];
  private readonly bell = createBell();

  add(move: Move): void {
    this.moves = this.moves.filter(isWanted);
    if (this.moves.length < MOST_MOVES) this.moves.push(bounded(move));
    else this.moves[MOST_MOVES] = { kind: "end", fault: `It made over ${MOST_MOVES} moves at once.` };
    this.bell.ring();
  }

  remove(move: Move): void {
    this.moves = this.moves.filter((each) => each !== move);
  }

  /** The oldest move that fits, unless none has come in time. */
  async waitFor(fits: (move: Move) => boolean, ms: number, signal: AbortSignal): Promise<Move | undefined> {
    const deadline = Date.now() + ms;
    const found = (): Move | undefined => this.moves.filter(isWanted).find(fits);
    try {
      while (!found() && Date.now() < deadline) await untilAborted(this.bell.wait(deadline - Date.now()), signal);
      return found();
    } finally {
      // A wait that was given up must not keep its timer.
      this.bell.ring();
    }
  }
}
