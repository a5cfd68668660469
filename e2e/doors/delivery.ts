import type { Door } from "./door.ts";

export const deliveryDoors: Door[] = [
  ["GET /agent/task/{id}/delivery", "deliveryOffer", "own", "task", {}],
  ["GET /agent/task/{id}/base", "movedBase", "own", "task", {}],
  ["POST /agent/task/{id}/base", "updateBase", "ownWork", "task", {}],
];
