import { stepsBetween, withPathsOf } from "../core/checkpoints.ts";
import type { RunState } from "../core/state.ts";
import { mismatches } from "../core/swarm/interfaces.ts";
import { currentUnit, runOf, standingUnits, swarmOf, teamOf } from "../core/swarm/state.ts";
import { firingsFor } from "../core/triggers.ts";
import type { Blobs, Merge } from "../ports/workspace.ts";
import type { Checkpoint, Conflict, ConflictPolicy, EventBody, Firing, MergeConflict } from "../protocol/index.ts";
import { moveEvents } from "../runtime/checkpoint-events.ts";
import { shortDiff } from "../workspace/index.ts";
import { clashesBetween } from "./dependencies.ts";

const LOST_CHARACTERS = 16_000;
const MOST_RECORDED = 50;

const HOW_FILES_CLASH: Record<MergeConflict["kind"], string> = {
  lines: "Both have changed the same lines of",
  removed_by_base: "This unit has changed what the other has removed:",
  removed_by_task: "This unit has removed what the other has changed:",
  binary: "Both have changed the binary file",
  link: "Both have changed the link",
  folder: "One has a file where the other has a folder:",
  denied: "No change may hold",
  too_large: "Both have changed a file that is too large to merge:",
};

/** `path` is the unit's file that it lies in, and `isMarked` says that both sides are in there. */
export type Found = Conflict & { path?: string; isMarked?: boolean };

export async function conflictsOf(state: RunState, landed: Checkpoint, merge: Merge, blobs: Blobs): Promise<Found[]> {
  const unit = currentUnit(state);
  const authorsOf = (path: string): string[] =>
    standingUnits(swarmOf(state)).flatMap((other) => (other !== unit && other.landed.has(path) ? other.spec.id : []));
  const sides = { ours: stepsBetween(unit.origin, state.files), theirs: stepsBetween(unit.origin, landed) };
  const inFiles = merge.conflicts.map(({ path, kind }): Found => {
    const detail = `${HOW_FILES_CLASH[kind]} ${path}.`;
    return { kind: "file", subject: path, detail, others: authorsOf(path), path, isMarked: kind === "lines" };
  });
  const inVersions = (await clashesBetween(sides, blobs)).map(({ ours, theirs }): Found => {
    const detail = `${ours.path} asks for ${ours.name} ${ours.version}, and what has landed in ${theirs.path} for ${theirs.version}.`;
    const others = authorsOf(theirs.path);
    return { kind: "dependency", subject: ours.name, detail, others, path: ours.path, isMarked: true };
  });
  const inInterfaces = mismatches(swarmOf(state), unit).map(({ agreed, now, builders }): Found => {
    const detail = `${agreed.name} is now \`${now}\`, but ${builders.join(", ")} finished on \`${agreed.signature}\`.`;
    return { kind: "interface", subject: agreed.name, detail, others: builders };
  });
  return [...inVersions, ...inInterfaces, ...inFiles];
}

function policyAfter(firings: Firing[], state: RunState): ConflictPolicy {
  if (firings.some(({ action }) => action === "retry")) return "first_writer_wins";
  return firings.some(({ action }) => action === "escalate") ? "escalate" : teamOf(state).conflicts;
}

/** Whatever of the unit's can't stay in the files is kept in the event, so that its agent can do it again. */
export async function conflictEvents(
  state: RunState,
  merged: Checkpoint,
  found: Found[],
  blobs: Blobs,
): Promise<EventBody[]> {
  const firings = firingsFor(state, "file_conflict");
  const policy = policyAfter(firings, state);
  const yields = policy === "first_writer_wins";
  const restored = yields ? mismatches(swarmOf(state), currentUnit(state)) : [];
  const givenUp = found.flatMap(({ path, isMarked }) => (path !== undefined && (yields || !isMarked) ? path : []));
  const lost = stepsBetween(currentUnit(state).origin, state.files).filter(({ path }) => givenUp.includes(path));
  const conflicts = found.slice(0, MOST_RECORDED).map(({ path: _path, isMarked: _isMarked, ...conflict }) => conflict);
  return [
    ...(await moveEvents(state.files, withPathsOf(merged, runOf(state).files, givenUp), blobs)),
    { type: "unit_synced" },
    ...restored.map(({ agreed }) => ({ type: "interface_published", published: agreed }) as const),
    { type: "conflicts_found", conflicts, policy, lost: await shortDiff(lost, blobs, LOST_CHARACTERS) },
    ...firings.map((firing) => ({ type: "trigger_fired", firing }) as const),
    { type: "action_ended", outcome: policy },
  ];
}
