import { reviewEvents } from "../core/answers.ts";
import { type RunState, required } from "../core/state.ts";
import { isSwarming } from "../core/swarm/state.ts";
import { statusOf } from "../core/task-view.ts";
import type { BaseTree, Merge, Movement } from "../ports/workspace.ts";
import { resolveSettings } from "../proof/index.ts";
import {
  type BaseUpdate,
  type BaseUpdateRequest,
  type Checkpoint,
  type EventBody,
  type Prepared,
  Problem,
  sameVersion,
  type User,
} from "../protocol/index.ts";
import { checkpointEvents, describeEdit } from "../runtime/checkpoint-events.ts";
import { shortDiff } from "../workspace/index.ts";
import { answer } from "./answer.ts";
import { type Installation, withProject } from "./installation.ts";
import { withGit } from "./with-git.ts";

const TOLD_PATHS = 100;

interface Move extends Merge {
  prepared: Prepared;
  /** The task's side of the merge. */
  carried: Checkpoint;
  /** What the base has changed, as far as agents may know of it. */
  paths: string[];
}

export async function movementOf(
  { repositoriesOf, store }: Installation,
  { id, owner, prepared, deliveredCommit }: RunState,
  signal: AbortSignal,
): Promise<Movement | null> {
  if (!prepared) return null;
  const { movement } = await repositoriesOf(owner, store.blobsOf(id));
  return movement(prepared.base, { delivered: deliveredCommit, signal });
}

/** Where the new base has taken in a delivery, only what came after counts as the task's, an undoing included. */
function changeToCarry({ files, deliveredFiles }: RunState, base: BaseTree, { hasDelivery }: Movement): Checkpoint {
  const carried = new Map(files);
  for (const [path, delivered] of deliveredFiles) {
    // A squashed merge leaves no trace in the history, but it does in the file.
    if (!hasDelivery && !sameVersion(base.files.get(path), delivered.after)) continue;
    const now = files.get(path) ?? { ...delivered, after: delivered.before };
    carried.set(path, { ...now, before: delivered.after });
  }
  return carried;
}

export async function planMove(installation: Installation, state: RunState, signal: AbortSignal): Promise<Move | null> {
  const movement = await movementOf(installation, state, signal);
  if (!movement) return null;
  const old = required(state.prepared, "project");
  const outdated = await withProject(installation, state, ({ missingParts }) => missingParts());
  const { open } = await installation.repositoriesOf(state.owner, installation.store.blobsOf(state.id));
  const project = await open({ ...old.base, commit: movement.commit }, (tree) => resolveSettings(tree, state.options));
  try {
    const carried = changeToCarry(state, project, movement);
    const notices = [...old.notices.filter((notice) => !outdated.includes(notice)), ...(await project.missingParts())];
    return {
      ...(await project.merge(carried)),
      carried,
      prepared: { ...old, base: project.base, settings: project.settings, notices },
      paths: movement.paths.filter((path) => !project.isDenied(path)),
    };
  } finally {
    await project.close();
  }
}

export async function baseUpdateEvents(
  { store }: Installation,
  { id, files }: RunState,
  move: Move,
): Promise<EventBody[]> {
  const denied = new Set(move.conflicts.flatMap(({ path, kind }) => (kind === "denied" ? path : [])));
  const altered = move.updates.filter(
    ({ path, after }) => !denied.has(path) && !sameVersion(after, files.get(path)?.after),
  );
  const told = await describeEdit(files, altered, { way: "base_update", blobs: store.blobsOf(id) });
  const paths = [...new Set([...altered.map(({ path }) => path), ...move.paths.slice(0, TOLD_PATHS)])];
  return [
    { type: "base_updated", prepared: move.prepared },
    ...checkpointEvents(files, move.updates),
    ...(told.type === "files_edited" && paths.length > 0 ? [{ ...told, edit: { ...told.edit, paths } }] : []),
  ];
}

/** Asks the agent to resolve the conflicts, and shows it what the task had where that could not be kept. */
export async function conflictMessage(
  { note, store }: Installation,
  { id }: RunState,
  { conflicts, carried }: Move,
): Promise<Extract<EventBody, { type: "message_sent" }>> {
  const lost = conflicts.flatMap(({ path, kind }) =>
    kind === "lines" || kind === "denied" ? [] : required(carried.get(path), "change"),
  );
  const text = note("resolve_conflicts", {
    conflicts: conflicts.slice(0, TOLD_PATHS),
    more: Math.max(0, conflicts.length - TOLD_PATHS),
    lost: await shortDiff(lost, store.blobsOf(id)),
  });
  return { type: "message_sent", text };
}

/** At a question, a command or a key, an agent is in the middle of its turn. */
function requireRest(state: RunState): void {
  // Their files are not carried over, and would undo what the new base has changed.
  if (isSwarming(state)) {
    throw new Problem(
      "conflict",
      "The base can't be updated while units are unfinished. Let them finish, or take what has landed to a review.",
    );
  }
  if (state.ended || state.wait?.kind === "review" || state.wait?.kind === "plan") return;
  throw new Problem(
    "conflict",
    `The base can't be updated while the task's status is ${statusOf(state)}. Wait for its review or its end.`,
  );
}

export async function updateBase(
  installation: Installation,
  user: User,
  { id, request: { waitingId, onConflict } }: { id: string; request: BaseUpdateRequest },
): Promise<BaseUpdate> {
  let result: BaseUpdate = { outcome: "up_to_date", conflicts: [] };
  let planned: { on: RunState; move: Move | null; events: EventBody[] } | undefined;
  await answer(installation, { user, id, waitingId, startsWork: true, mayQuoteKey: true }, async (state) => {
    requireRest(state);
    // Checks that run beside a review keep the log moving, and a merge that began anew each time would never land.
    if (planned?.on.files !== state.files || planned.on.prepared !== state.prepared) {
      const move = await withGit("unavailable", (signal) => planMove(installation, state, signal));
      planned = { on: state, move, events: move ? await baseUpdateEvents(installation, state, move) : [] };
    }
    const { move, events } = planned;
    const conflicts = move?.conflicts ?? [];
    const withConflicts = onConflict === "stop" ? "stopped" : "resolving";
    result = { outcome: conflicts.length > 0 ? withConflicts : move ? "updated" : "up_to_date", conflicts };
    if (move && result.outcome === "resolving") return [...events, await conflictMessage(installation, state, move)];
    if (result.outcome !== "updated") return [];
    // A complete task would otherwise stand with a proof that covers nothing.
    return state.ended === "complete" ? [...events, ...reviewEvents(state)] : events;
  });
  return result;
}
