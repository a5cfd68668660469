import type { Door } from "./door.ts";

export const previewDoors: Door[] = [
  ["GET /agent/task/{id}/live", null, "own", "task"],
  ["POST /agent/task/{id}/preview", null, "ownWork", "task"],
  ["POST /agent/task/{id}/preview/link", null, "ownWork", "task", { port: 3000 }],
  ["POST /agent/task/{id}/desktop", null, "ownWork", "task"],
];
