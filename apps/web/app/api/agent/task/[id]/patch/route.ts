import { route } from "../../../../../../server/rest.ts";

export const GET = route(async ({ engine, user, id }) => {
  const { name } = await engine.task(user, id);
  return new Response(new Uint8Array(await engine.patch(user, id)), {
    headers: { "content-type": "text/x-diff", "content-disposition": `attachment; filename="${name}.patch"` },
  });
});
