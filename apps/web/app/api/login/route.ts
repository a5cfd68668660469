import { z } from "zod";
import { getHost } from "../../../server/host.ts";
import { openRoute, readBody } from "../../../server/rest.ts";

const Login = z.object({ token: z.string().trim() });

export const POST = openRoute(async (request) => {
  const { token } = await readBody(request, Login);
  return Response.json({}, { headers: { "set-cookie": getHost().signIn(token, request) } });
});
