import type { Obstacle } from "./kind.ts";

const RETRY_MS = 5000;

export function isObstacle(value: object): value is Obstacle {
  return "cause" in value;
}

/** Keeps a success for good. An obstacle is looked at again after a moment, so a fix needs no restart. */
export function cachedProbe<Found extends object>(
  probe: () => Promise<Found | Obstacle>,
): () => Promise<Found | Obstacle> {
  let latest: Promise<Found | Obstacle> | undefined;
  let expires = Number.POSITIVE_INFINITY;
  return () => {
    if (latest && Date.now() < expires) return latest;
    expires = Number.POSITIVE_INFINITY;
    latest = probe().then((found) => {
      if (isObstacle(found)) expires = Date.now() + RETRY_MS;
      return found;
    });
    return latest;
  };
}
