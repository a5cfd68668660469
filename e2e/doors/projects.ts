import { type Door, PRIVATE } from "./door.ts";

const of = (route: string, rule: string, input: object = {}): Door => [
  route.replace(/ |$/, " /projects/{id}"),
  null,
  rule,
  "project",
  input,
];

/** The project is paused, and has an item, an idea and a schedule. */
export const projectDoors: Door[] = [
  ["POST /projects", null, "startsWork", null, { repo: "./not-absolute" }],
  ["GET /projects", null, "anyUser"],
  ...["", " /ticks", " /log", " /digest", " /documents/{part}"].map((path) => of(`GET${path}`, "own")),
  of("PATCH", "ownWork"),
  of("POST /pause", "own"),
  of("POST /resume", "ownWork", { what: "qa" }),
  of("POST /release", "ownMerge", { commit: "0" }),
  of("POST /items", "ownWork", { title: PRIVATE }),
  of("PATCH /items/{part}", "ownWork", { priority: 1 }),
  of("POST /ideas", "ownWork", { text: PRIVATE }),
  of("POST /research", "ownWork", { question: PRIVATE }),
  of("POST /schedules", "ownWork", { title: PRIVATE, cron: "0 3 * * *" }),
  ...["items", "documents"].map((kind) => of(`POST /${kind}/{part}/retry`, "ownWork")),
  ...["items", "documents", "schedules"].map(
    (kind): Door => [`DELETE /projects/{id}/${kind}/{part}`, null, "others", "othersProject"],
  ),
  ["DELETE /projects/{id}", null, "others", "othersProject"],

  ["GET /telegram", null, "anyUser"],
  ["POST /telegram/code", null, "anyUser"],
  ["PATCH /telegram", null, "anyUser"],
  ["DELETE /telegram", null, "anyUser"],
  ["POST /telegram/webhook", null, "telegram", null, { update_id: 1 }],
];
