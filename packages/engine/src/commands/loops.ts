import { isUtf8 } from "node:buffer";
import type { Loops } from "../api/loops.ts";
import { requirePrepared } from "../core/answers.ts";
import { changeBoard, progressOf } from "../core/loop/board.ts";
import type { Loop } from "../core/loop/state.ts";
import { type RunState, required } from "../core/state.ts";
import { taskOf } from "../core/task-view.ts";
import type { Blobs } from "../ports/workspace.ts";
import { LOOP_STATE_VERSION, type LoopSnapshot, Problem, type SavedFile, teamStepsOf } from "../protocol/index.ts";
import { answer } from "./answer.ts";
import { goOnFromSnapshot } from "./go-on.ts";
import { type Installation, ownRun } from "./installation.ts";

function requireLoop(state: RunState): Loop {
  if (teamStepsOf(state.workflow).length > 0) requirePrepared(state);
  if (state.loop) return state.loop;
  throw new Problem("conflict", 'The task has no team. Start one with "workflow": "loop".');
}

async function savedFiles({ files }: RunState, blobs: Blobs): Promise<SavedFile[]> {
  const saved: SavedFile[] = [];
  for (const { path, after, binary } of files.values()) {
    const bytes = after && (await blobs.get(after.blob));
    const content =
      bytes && (!binary && isUtf8(bytes) ? { text: bytes.toString() } : { base64: bytes.toString("base64") });
    saved.push({ path, mode: after?.mode ?? null, ...content });
  }
  return saved;
}

async function snapshotOf(state: RunState, blobs: Blobs): Promise<LoopSnapshot> {
  const { team, board } = requireLoop(state);
  const { id, name, status, tokensUsed, cost } = taskOf(state);
  const { commit, branch } = required(state.prepared, "project").base;
  const { task, repo: _repo, branch: _branch, uncommitted: _uncommitted, loop: _loop, ...options } = state.options;
  return {
    version: LOOP_STATE_VERSION,
    goal: task,
    task: { id, name, status, tokensUsed, cost },
    ...progressOf(board),
    messages: state.messages.map(({ text }) => text),
    answers: state.answers,
    team,
    base: { commit, branch },
    options: JSON.parse(JSON.stringify(options)),
    files: await savedFiles(state, blobs),
  };
}

export function createLoops(installation: Installation): Loops {
  return {
    snapshot: async (user, id) => snapshotOf(await ownRun(installation, user, id), installation.store.blobsOf(id)),
    change: (user, id, change) =>
      answer(installation, { user, id, startsWork: true, mayQuoteKey: true }, (state) => {
        // Tried first, because an event that can't be folded must never reach the log.
        changeBoard(requireLoop(state).board, change);
        return [{ type: "loop_changed", change }];
      }),
    goOn: (user, request, idempotencyKey) => goOnFromSnapshot(installation, user, { request, idempotencyKey }),
  };
}
