import { createHash } from "node:crypto";
import { type Door, NEW_TASK, PRIVATE } from "./door.ts";

/** A stale answer is 409, so each caller who is let in leaves the task as it was. */
const STALE = { waitingId: "stale", text: "Hello." };
const PRIVATE_BLOB = createHash("sha1").update(`blob ${PRIVATE.length}\0${PRIVATE}`).digest("hex");
const NO_SUCH_MOMENT = { seq: 1_000_000 };

export const taskDoors: Door[] = [
  ["POST /agent/task", "start", "startsWork", null, { ...NEW_TASK, idempotencyKey: "key" }],
  [null, "startTour", "startsWork"],
  ["GET /agent/tasks", "tasks", "anyUser", null, {}],
  ["GET /agent/status/{id}", null, "own", "task"],
  ["GET /agent/task/{id}/events", "log", "own", "task", { lastEventId: "0" }],
  ["GET /agent/task/{id}/patch", "fileSides", "own", "task", { path: "a.txt" }],
  ...["approve", "reject", "message", "resume"].map(
    (verb): Door => [`POST /agent/task/{id}/${verb}`, verb, "ownWork", "task", STALE],
  ),
  ["POST /agent/task/{id}/cancel", "cancel", "own", "task", STALE],
  ["POST /agent/task/{id}/merge", "merge", "ownMerge", "task", {}],
  ["DELETE /agent/task/{id}", "remove", "own", "task", {}],

  [null, "unqueue", "ownWork", "task", { queuedId: 1, send: false }],
  ["POST /agent/task/{id}/model", "setModel", "ownWork", "task", { model: "none-such" }],
  ["POST /agent/task/{id}/reopen", "reopen", "ownWork", "task", {}],
  ["POST /agent/task/{id}/rewind", "rewind", "ownWork", "task", NO_SUCH_MOMENT],
  ["POST /agent/task/{id}/fork", "fork", "ownWork", "task", NO_SUCH_MOMENT],
  ["POST /agent/task/{id}/hunks", "tryHunks", "ownWork", "task", { seconds: 1 }],

  [null, "basePaths", "own", "task", {}],
  [null, "baseFile", "own", "task", { path: "a.txt" }],
  [null, "compare", "own", "task", { before: null, after: PRIVATE_BLOB }],
  ["GET /agent/task/{id}/blob", null, "own", "task", { blob: PRIVATE_BLOB }],
  [null, "search", "own", "task", { text: "words" }],
  ["POST /agent/task/{id}/edit", "editFile", "ownWork", "task", { path: "a.txt", expected: null, to: { text: "" } }],
];
