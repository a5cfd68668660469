import { SkillListing } from "@proofloop/engine/protocol";
import { type Route, route } from "../route.ts";

const gives = { 200: SkillListing };

export const skillRoutes: Route[] = [
  route(
    { is: "GET /skills", summary: "List the built-in skills, the data folder's and your own", gives },
    ({ engine, user }) => engine.skills(user, null),
  ),
  route(
    { is: "GET /agent/task/{id}/skills", summary: "List a task's skills, with those of its base commit", gives },
    ({ engine, user, id }) => engine.skills(user, id),
  ),
];
