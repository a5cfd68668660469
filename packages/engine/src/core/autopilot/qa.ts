import type { QaFinding } from "../../protocol/index.ts";
import { dependentsOf, readyItems } from "./backlog.ts";
import { labelOf } from "./blocks.ts";
import { MINUTE_MS } from "./next-move.ts";
import { isOver, type ProjectState, type WorkItem } from "./state.ts";

const TICKS_PER_QA = 10;
const MANY_SETBACKS = 4;
const SLOW_MINUTES = 60;
const LONG_QUEUE_PER_BUILDER = 10;
const MOST_FINDINGS = 20;

/** So a pass whose tick was missed, or died, is made up for by the next. */
export function isQaDue({ qa }: ProjectState, tick: number): boolean {
  return Math.floor(tick / TICKS_PER_QA) > Math.floor(qa.lastTick / TICKS_PER_QA);
}

function circling(project: ProjectState, { id, setbacks, rollbacks }: WorkItem): QaFinding[] {
  const repeated = setbacks.find((reason, place) => setbacks.indexOf(reason) !== place);
  if (repeated === undefined && setbacks.length < MANY_SETBACKS && rollbacks < 2) return [];
  const how = repeated ? `more than once for the same reason: ${repeated}` : `${setbacks.length} times.`;
  const message = `${labelOf(project, id)} goes in circles. It was sent back ${how}`;
  const recommendation = "See whether its pass criteria can be met and agree with the other items', or split it.";
  return [{ key: `circular:${id}`, kind: "circular", about: id, message, recommendation }];
}

function holdingUp(project: ProjectState, item: WorkItem, now: number): QaFinding[] {
  const { id, status, changedAt } = item;
  const isBlocked = [...project.blocks.values()].some(({ about }) => about === id);
  const isSlow = status !== "pending" && now - changedAt >= SLOW_MINUTES * MINUTE_MS;
  const held = status === "failed" || isBlocked || isSlow || project.paused.has(id) ? dependentsOf(project, id) : [];
  if (held.length === 0) return [];
  const message = `${labelOf(project, id)} stands still, and holds up ${held.length} more: ${held.slice(0, 10).join(", ")}.`;
  const recommendation = "See to it first, or take it out of the others' dependencies.";
  return [{ key: `bottleneck:${id}`, kind: "bottleneck", about: id, message, recommendation }];
}

function queueing(project: ProjectState): QaFinding[] {
  const [ready, { builders }] = [readyItems(project).length, project.settings];
  if (ready < builders * LONG_QUEUE_PER_BUILDER) return [];
  const message = `${ready} items are ready, and ${builders} can be built at once.`;
  return [{ key: "bottleneck:builders", kind: "bottleneck", about: null, message, recommendation: "Raise builders." }];
}

/** What QA finds in the log by itself, with no model. */
export function qaFindings(project: ProjectState, now: number): QaFinding[] {
  const items = [...project.items.values()].filter((item) => !isOver(item) || item.status === "failed");
  const ofItems = items.flatMap((item) => [...circling(project, item), ...holdingUp(project, item, now)]);
  return [...queueing(project), ...ofItems].slice(0, MOST_FINDINGS);
}
