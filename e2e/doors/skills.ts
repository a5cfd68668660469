import type { Door } from "./door.ts";

const of = (route: string, rule: string, input: object = {}): Door => [
  route.replace(/ |$/, " /agent/task/{id}/skill"),
  null,
  rule,
  "build",
  input,
];

/** The library's skill is the other user's. */
export const skillDoors: Door[] = [
  ...["GET", "GET /logs", "GET /zip"].map((route) => of(route, "own")),
  of("PATCH", "ownWork"),
  of("POST /answer", "ownWork", { question: "Q1" }),
  of("POST /back", "ownWork", { step: "none-such" }),
  of("POST /install", "ownWork"),

  ["GET /skills/library", null, "anyUser"],
  ["POST /skills/library", null, "startsWork", null, { files: [] }],
  ["GET /skills/library/{name}", null, "others", "skill"],
  ["GET /skills/library/{name}/zip", null, "others", "skill"],
  ["POST /skills/library/{name}/install", null, "others", "skill", { repo: "./not-absolute" }],
  ["DELETE /skills/library/{name}", null, "others", "skill"],
];
