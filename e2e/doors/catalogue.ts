import type { Door } from "./door.ts";

export const catalogueDoors: Door[] = [
  [null, "models", "startsWork"],
  [null, "repositoryPaths", "startsWork", null, { repo: "./not-absolute" }],
];
