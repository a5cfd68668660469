import { Line } from "@proofloop/engine/protocol";
import { z } from "zod";
import { ById, procedure, router } from "../procedure.ts";

export const catalogueRouter = router({
  models: procedure.query(({ ctx }) => ctx.engine.catalogue.models(ctx.user)),
  skills: procedure.query(({ ctx }) => ctx.engine.skills(ctx.user, null)),
  taskSkills: procedure.input(ById).query(({ ctx, input }) => ctx.engine.skills(ctx.user, input.id)),
  // No query, since it may clone, and following a link must not do that.
  repositoryPaths: procedure
    .input(z.object({ repo: Line, branch: Line.optional() }))
    .mutation(({ ctx, input }) => ctx.engine.catalogue.paths(ctx.user, input)),
});
