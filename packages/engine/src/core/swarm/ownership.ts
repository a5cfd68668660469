import { pathsBetween } from "../checkpoints.ts";
import type { RunState } from "../state.ts";
import { activeUnits, isFinished, standingUnits, swarmOf, type Unit, unitOf } from "./state.ts";

/** A file or a folder, however it was written. The empty string is the whole repository. */
export function placeOf(path: string): string {
  return path
    .trim()
    .replace(/(^|\/)\*{1,2}(\/\*)?$/, "")
    .split("/")
    .filter((name) => name !== "" && name !== ".")
    .join("/");
}

/** Letter case aside, since two names that differ in nothing else are one file on many machines. */
function covers(owned: string, path: string): boolean {
  const [outer, inner] = [placeOf(owned).toLowerCase(), placeOf(path).toLowerCase()];
  return outer === "" || inner === outer || inner.startsWith(`${outer}/`);
}

export function overlap(one: string, other: string): boolean {
  return covers(one, other) || covers(other, one);
}

export function owns({ spec }: Unit, path: string): boolean {
  return spec.files.some((owned) => covers(owned, path));
}

export function heldLocks({ spec, preflight, expiredLocks }: Unit): string[] {
  return preflight?.outcome === "ready" ? (spec.locks ?? []).filter((lock) => !expiredLocks.includes(lock)) : [];
}

/** The other unit that keeps this lane from changing a path. Paths that nobody owns or has locked are open to all. */
export function keeperOf(state: RunState, path: string): string | null {
  const own = unitOf(state);
  if (!own || owns(own, path)) return null;
  const swarm = swarmOf(state);
  const isYielding = ({ spec }: Unit): boolean => own.isReconciling && isFinished(swarm.lanes.get(spec.id));
  // A file in the place of a folder would do away with all that is in it.
  const isInTheWay = (unit: Unit): boolean => unit !== own && unit.spec.files.some((owned) => overlap(owned, path));
  const hasLocked = (unit: Unit): boolean => heldLocks(unit).some((lock) => covers(lock, path));
  const keeper =
    standingUnits(swarm).find((unit) => isInTheWay(unit) && !isYielding(unit)) ??
    activeUnits(swarm).find((unit) => unit !== own && hasLocked(unit));
  // What it changed while that was open to it may hold a conflict, which it must be able to resolve.
  return keeper && !pathsBetween(own.origin, state.files).includes(path) ? keeper.spec.id : null;
}
