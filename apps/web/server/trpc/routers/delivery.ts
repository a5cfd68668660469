import { BaseUpdateRequest } from "@proofloop/engine/protocol";
import { ById, procedure, router } from "../procedure.ts";

export const deliveryRouter = router({
  deliveryOffer: procedure.input(ById).query(({ ctx, input }) => ctx.engine.deliveries.offer(ctx.user, input.id)),
  movedBase: procedure.input(ById).query(({ ctx, input }) => ctx.engine.deliveries.movedBase(ctx.user, input.id)),
  updateBase: procedure
    .input(BaseUpdateRequest.extend(ById.shape))
    .mutation(({ ctx, input: { id, ...request } }) => ctx.engine.deliveries.updateBase(ctx.user, id, request)),
});
