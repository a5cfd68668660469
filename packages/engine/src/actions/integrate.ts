import { stepsBetween } from "../core/checkpoints.ts";
import type { RunState } from "../core/state.ts";
import { currentUnit, landingQueue, laneOf, runOf, swarmOf } from "../core/swarm/state.ts";
import type { Blobs, Project } from "../ports/workspace.ts";
import type { Checkpoint, EventBody, UnitCheck } from "../protocol/index.ts";
import { advance, moveEvents } from "../runtime/checkpoint-events.ts";
import type { EffectContext } from "../runtime/effect-context.ts";
import { ofRun } from "../runtime/lane-events.ts";
import { conflictEvents, conflictsOf, type Found } from "../swarm/conflicts.ts";
import { checkMerged, failureEvents } from "./check-unit.ts";

/** One lane's unit, merged onto the files that come before it. */
interface Landing {
  lane: RunState;
  onto: Checkpoint;
  merged: Checkpoint;
  conflicts: Found[];
}

async function landingOf(lane: RunState, onto: Checkpoint, project: Project): Promise<Landing> {
  const merge = await project.mergeOnto(onto, stepsBetween(currentUnit(lane).origin, lane.files));
  const conflicts = await conflictsOf(lane, onto, merge, project.blobs);
  return { lane, onto, merged: advance(onto, merge.updates), conflicts };
}

/** The first, and each unit behind it in the queue that merges cleanly on top. */
async function trainOf(first: Landing, project: Project): Promise<{ landings: Landing[]; merged: Checkpoint }> {
  const landings = [first];
  let { merged } = first;
  for (const id of landingQueue(swarmOf(first.lane)).slice(1)) {
    const next = await landingOf(laneOf(runOf(first.lane), id), merged, project);
    if (next.conflicts.length > 0) continue;
    landings.push(next);
    merged = next.merged;
  }
  return { landings, merged };
}

async function syncEvents({ lane, merged }: Landing, blobs: Blobs): Promise<EventBody[]> {
  return [...(await moveEvents(lane.files, merged, blobs)), { type: "unit_synced" }];
}

async function landingEvents(landings: Landing[], check: UnitCheck, blobs: Blobs): Promise<EventBody[]> {
  const events: EventBody[] = [];
  for (const landing of landings) {
    const own: EventBody[] = [
      ...(await syncEvents(landing, blobs)),
      { type: "unit_checked", check },
      ...(await moveEvents(landing.onto, landing.merged, blobs)).map(ofRun),
      { type: "unit_landed" },
      { type: "action_ended", outcome: "merged" },
    ];
    events.push(...own.map((event) => ({ lane: landing.lane.lane?.id, ...event })));
  }
  return events;
}

/**
 * Merges what has landed into the unit's files, checks the result, and only then makes that the run's. So the run's
 * files never hold two units that fail together, and the later one has both before it to put right.
 * Units that are waiting behind it land with it if they all pass together, which spares each a run of the checks.
 */
export async function integrateAction(context: EffectContext): Promise<void> {
  const { state, resources, record } = context;
  const project = await resources.project(state);
  const { blobs } = project;
  const first = await landingOf(state, runOf(state).files, project);
  if (first.conflicts.length > 0)
    return record.commit(...(await conflictEvents(state, first.merged, first.conflicts, blobs)));

  const { landings, merged } = await trainOf(first, project);
  if (landings.length > 1) {
    const lanes = landings.map(({ lane }) => lane);
    const together = await checkMerged(context, merged, lanes);
    if (together.passed) return record.commit(...(await landingEvents(landings, together, blobs)));
  }
  const check = await checkMerged(context, first.merged, [state]);
  if (check.passed) return record.commit(...(await landingEvents([first], check, blobs)));
  return record.commit(...(await syncEvents(first, blobs)), ...failureEvents(state, check));
}
