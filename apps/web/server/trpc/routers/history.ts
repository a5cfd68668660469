import { ModelWish, PeriodQuery, TaskQuery } from "@proofloop/engine/protocol";
import { ById, procedure, router } from "../procedure.ts";

export const historyRouter = router({
  history: procedure.input(TaskQuery).query(({ ctx, input }) => ctx.engine.history.page(ctx.user, input)),
  historyPeriods: procedure.input(PeriodQuery).query(({ ctx, input }) => ctx.engine.history.periods(ctx.user, input)),
  attention: procedure.query(({ ctx }) => ctx.engine.history.attention(ctx.user)),
  runAgain: procedure
    .input(ModelWish.partial().extend(ById.shape))
    .mutation(({ ctx, input: { id, ...wish } }) => ctx.engine.history.runAgain(ctx.user, id, wish)),
});
