import { Problem } from "@proofloop/engine/protocol";
import { route } from "../../../server/rest.ts";

const notFound = route(async () => {
  throw new Problem("not_found", "There is no such route. docs/api.md lists them.");
});

export { notFound as DELETE, notFound as GET, notFound as PATCH, notFound as POST, notFound as PUT };
