import { type Door, PRIVATE } from "./door.ts";

export const memoryDoors: Door[] = [
  ["POST /memory", "addNote", "startsWork", null, { repo: "/notes", text: "A note." }],
  ["PATCH /memory/{id}", "editNote", "ownWork", "note", { text: PRIVATE }],
  ["GET /memory", "notes", "anyUser", null, { repo: "/notes" }],
  [null, "notedRepositories", "anyUser"],
  ["DELETE /memory/{id}", "removeNote", "others", "othersNote", {}],
];
