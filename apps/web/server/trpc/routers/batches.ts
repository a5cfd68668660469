import { PageQuery, Resumption } from "@proofloop/engine/protocol";
import { withRows } from "../batch-rows.ts";
import { ById, procedure, router } from "../procedure.ts";

export const batchRouter = router({
  batches: procedure.input(PageQuery).query(({ ctx, input }) => ctx.engine.batches(ctx.user, input)),
  batch: procedure.input(ById).query(({ ctx, input }) => ctx.engine.batch(ctx.user, input.id).then(withRows)),
  cancelBatch: procedure
    .input(ById)
    .mutation(({ ctx, input }) => ctx.engine.cancelBatch(ctx.user, input.id).then(withRows)),
  retryBatch: procedure
    .input(Resumption.extend(ById.shape))
    .mutation(({ ctx, input: { id, ...resumption } }) =>
      ctx.engine.retryBatch(ctx.user, id, resumption).then(withRows),
    ),
});
