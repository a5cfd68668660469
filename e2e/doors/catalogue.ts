import type { Door } from "./door.ts";

export const catalogueDoors: Door[] = [
  [null, "models", "startsWork"],
  ["GET /skills", "skills", "anyUser"],
  ["GET /agent/task/{id}/skills", "taskSkills", "own", "task", {}],
  [null, "repositoryPaths", "startsWork", null, { repo: "./not-absolute" }],
];
