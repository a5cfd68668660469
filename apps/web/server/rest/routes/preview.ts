import { Live, PagePath, PortNumber } from "@proofloop/engine/protocol";
import { z } from "zod";
import { getHost } from "../../host.ts";
import { type Route, route } from "../route.ts";

const gives = { 200: Live };

export const previewRoutes: Route[] = [
  route(
    {
      is: "GET /agent/task/{id}/live",
      summary: "The servers and the desktop that run in the task's sandbox",
      query: z.object({ watching: z.stringbool().default(false).describe("Keeps open what you have opened.") }),
      gives,
    },
    ({ engine, user, id, query }) => engine.visits.live(user, id, { isWatching: query.watching }),
  ),
  route({ is: "POST /agent/task/{id}/preview", summary: "Start the project's server", gives }, ({ engine, user, id }) =>
    engine.visits.start(user, id, "preview"),
  ),
  route(
    {
      is: "POST /agent/task/{id}/preview/link",
      summary: "An address that lets a browser into a preview, if it is opened within a minute",
      body: z.object({ port: PortNumber, path: PagePath.default("/") }),
      gives: { 200: z.object({ url: z.string() }) },
    },
    async ({ engine, user, id, body: { port, path }, request }) => {
      await engine.terminals.requireAccess(user, id);
      return {
        url: await getHost().previewLink({ user, taskId: id, port }, { path, from: request.headers.get("host") ?? "" }),
      };
    },
  ),
  route({ is: "POST /agent/task/{id}/desktop", summary: "Start the desktop", gives }, ({ engine, user, id }) =>
    engine.visits.start(user, id, "desktop"),
  ),
];
