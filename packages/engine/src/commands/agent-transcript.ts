import type { RunState } from "../core/state.ts";
import type { Runs } from "../ports/store.ts";
import { type Block, type RunEvent, shortened, type TranscriptEntry, type TranscriptPage } from "../protocol/index.ts";
import { pagesAfter } from "../support/log-pages.ts";
import type { Member } from "./swarm-member.ts";

const PAGE_ENTRIES = 200;
const ENTRY_CHARACTERS = 8000;

type Piece = Omit<TranscriptEntry, "at">;

function piecesOfBlock(block: Block): Piece[] {
  if (block.type === "tool_call") return [{ kind: "call", tool: block.name, text: block.arguments }];
  return block.type === "text" ? [{ kind: "text", text: block.text }] : [];
}

function piecesOf(event: RunEvent, { workflow }: RunState): Piece[] {
  switch (event.type) {
    case "step_entered":
      return [{ kind: "step", text: workflow.lane?.steps[event.step]?.label ?? event.step }];
    case "input_added":
      return [{ kind: "input", text: event.text }];
    case "model_replied":
      return event.reply.blocks.flatMap(piecesOfBlock);
    case "tool_ended":
      return [{ kind: event.result.isError ? "error" : "result", text: event.result.text }];
    case "attempt_failed":
      return [{ kind: "error", text: event.message }];
    case "unit_checked":
      return event.check.faults.map((text) => ({ kind: "error", text }));
    default:
      return [];
  }
}

/** From the log, because the state keeps only each agent's latest conversation. The cursor is a `seq`. */
export async function readTranscript(runs: Runs, { run, unit }: Member, cursor: number): Promise<TranscriptPage> {
  const entries: TranscriptEntry[] = [];
  for await (const events of pagesAfter(cursor, (seq) => runs.read(run.id, seq))) {
    for (const event of events) {
      const pieces = event.lane === unit.spec.id ? piecesOf(event, run) : [];
      if (pieces.length > 0 && entries.length >= PAGE_ENTRIES) return { entries, nextCursor: String(event.seq - 1) };
      entries.push(
        ...pieces.map((piece) => ({ at: event.at, ...piece, text: shortened(piece.text, ENTRY_CHARACTERS - 1) })),
      );
    }
  }
  return { entries, nextCursor: null };
}
