import { type FileStep, stepsBetween, withPathsOf } from "../core/checkpoints.ts";
import type { RunState } from "../core/state.ts";
import { mismatches } from "../core/swarm/interfaces.ts";
import { currentUnit, runOf, standingUnits, swarmOf, teamOf } from "../core/swarm/state.ts";
import { firingsFor } from "../core/triggers.ts";
import type { Blobs, Merge } from "../ports/workspace.ts";
import type { Checkpoint, Conflict, ConflictPolicy, EventBody, Firing, MergeConflict } from "../protocol/index.ts";
import { advance, checkpointEvents, updatesBetween } from "../runtime/checkpoint-events.ts";
import type { EffectContext } from "../runtime/effect-context.ts";
import { ofRun } from "../runtime/lane-events.ts";
import { clashesBetween } from "../swarm/dependencies.ts";
import { contentOf, describeChange } from "../workspace/index.ts";
import { checkMerged, failureEvents } from "./check-unit.ts";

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
type Found = Conflict & { path?: string; isMarked?: boolean };

async function conflictsOf(state: RunState, merge: Merge, blobs: Blobs): Promise<Found[]> {
  const unit = currentUnit(state);
  const authorsOf = (path: string): string[] =>
    standingUnits(swarmOf(state)).flatMap((other) => (other !== unit && other.landed.has(path) ? other.spec.id : []));
  const sides = { ours: stepsBetween(unit.origin, state.files), theirs: stepsBetween(unit.origin, runOf(state).files) };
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

async function diffOf(steps: FileStep[], blobs: Blobs): Promise<string> {
  let diff = "";
  for (const { path, before, after } of steps) {
    if (diff.length > LOST_CHARACTERS) break;
    diff += describeChange(path, await contentOf(before, blobs), await contentOf(after, blobs)).diff;
  }
  return diff.length > LOST_CHARACTERS ? `${diff.slice(0, LOST_CHARACTERS)}…` : diff;
}

async function moveEvents(from: Checkpoint, to: Checkpoint, blobs: Blobs): Promise<EventBody[]> {
  return checkpointEvents(from, await updatesBetween(from, to, blobs));
}

/** Whatever of the unit's can't stay in the files is kept in the event, so that its agent can do it again. */
async function conflictEvents(state: RunState, merged: Checkpoint, found: Found[], blobs: Blobs): Promise<EventBody[]> {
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
    { type: "conflicts_found", conflicts, policy, lost: await diffOf(lost, blobs) },
    ...firings.map((firing) => ({ type: "trigger_fired", firing }) as const),
    { type: "action_ended", outcome: policy },
  ];
}

/**
 * Merges what has landed into the unit's files, checks the result, and only then makes that the run's. So the run's
 * files never hold two units that fail together, and the later one has both before it to put right.
 */
export async function integrateAction(context: EffectContext): Promise<void> {
  const { state, resources, record } = context;
  const project = await resources.project(state);
  const { blobs } = project;
  const landed = runOf(state).files;
  const merge = await project.mergeOnto(landed, stepsBetween(currentUnit(state).origin, state.files));
  const merged = advance(landed, merge.updates);
  const found = await conflictsOf(state, merge, blobs);
  if (found.length > 0) return record.commit(...(await conflictEvents(state, merged, found, blobs)));

  const check = await checkMerged(context, merged);
  const synced: EventBody[] = [...(await moveEvents(state.files, merged, blobs)), { type: "unit_synced" }];
  if (!check.passed) return record.commit(...synced, ...failureEvents(state, check));
  return record.commit(
    ...synced,
    { type: "unit_checked", check },
    ...(await moveEvents(landed, merged, blobs)).map(ofRun),
    { type: "unit_landed" },
    { type: "action_ended", outcome: "merged" },
  );
}
