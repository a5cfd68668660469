import { InvitationForm, Removal, TokenForm, TrustLevel } from "@proofloop/engine/protocol";
import { ById, procedure, router } from "../procedure.ts";

export const accountRouter = router({
  roster: procedure.query(({ ctx }) => ctx.engine.access.roster(ctx.user)),
  invite: procedure.input(InvitationForm).mutation(({ ctx, input }) => ctx.engine.access.invite(ctx.user, input)),
  withdraw: procedure.input(ById).mutation(({ ctx, input }) => ctx.engine.access.withdraw(ctx.user, input.id)),
  setTrust: procedure
    .input(ById.extend({ trustLevel: TrustLevel }))
    .mutation(({ ctx, input }) => ctx.engine.access.setTrust(ctx.user, input.id, input.trustLevel)),
  removeMember: procedure
    .input(ById.extend(Removal.shape))
    .mutation(({ ctx, input }) => ctx.engine.access.removeMember(ctx.user, input.id, input)),
  tokens: procedure.query(({ ctx }) => ctx.engine.access.tokens(ctx.user)),
  createToken: procedure.input(TokenForm).mutation(({ ctx, input }) => ctx.engine.access.createToken(ctx.user, input)),
  revokeToken: procedure.input(ById).mutation(({ ctx, input }) => ctx.engine.access.revokeToken(ctx.user, input.id)),
});
