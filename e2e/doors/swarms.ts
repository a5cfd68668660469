import type { Door } from "./door.ts";

export const swarmDoors: Door[] = [
  ...["agents", "plan.yaml", "team.yaml"].map((what): Door => [`GET /agent/task/{id}/${what}`, null, "own", "swarm"]),
  ...["status", "interface", "transcript", "patch"].map(
    (what): Door => [`GET /agent/task/{id}/agents/{agent}/${what}`, null, "own", "swarm"],
  ),
  ["POST /agent/task/{id}/agents/{agent}/query", null, "ownWork", "swarm", { text: "Hello.", seconds: 0 }],
];
