import { parseInput, TaskQuery } from "@proofloop/engine/protocol";
import { route } from "../../../../server/rest.ts";

export const GET = route(async ({ engine, user, request }) => {
  const query = parseInput(TaskQuery, Object.fromEntries(new URL(request.url).searchParams), "The query");
  return Response.json(await engine.tasks(user, query));
});
