import { route } from "../../../../../server/rest.ts";

export const GET = route(async ({ engine, user, id }) => Response.json(await engine.task(user, id)));
