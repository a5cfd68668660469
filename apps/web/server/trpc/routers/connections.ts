import { ConnectableProvider, GitHubForm, Line, ProviderForm, SavedRepository } from "@proofloop/engine/protocol";
import { z } from "zod";
import { procedure, router } from "../procedure.ts";

export const connectionRouter = router({
  overview: procedure.query(({ ctx }) => ctx.engine.overview(ctx.user)),
  connectProvider: procedure
    .input(ProviderForm)
    .mutation(({ ctx, input }) => ctx.engine.connectProvider(ctx.user, input)),
  disconnectProvider: procedure
    .input(ConnectableProvider)
    .mutation(({ ctx, input }) => ctx.engine.disconnectProvider(ctx.user, input)),
  preferredModel: procedure.query(({ ctx }) => ctx.engine.history.preferences.model(ctx.user)),
  preferModel: procedure
    .input(z.object({ model: Line.nullable() }))
    .mutation(({ ctx, input }) => ctx.engine.history.preferences.setModel(ctx.user, input.model)),
  repositories: procedure.query(({ ctx }) => ctx.engine.history.preferences.repositories(ctx.user)),
  saveRepository: procedure
    .input(SavedRepository)
    .mutation(({ ctx, input }) => ctx.engine.history.preferences.saveRepository(ctx.user, input)),
  forgetRepository: procedure
    .input(SavedRepository.pick({ location: true }))
    .mutation(({ ctx, input }) => ctx.engine.history.preferences.forgetRepository(ctx.user, input.location)),
  github: procedure.query(({ ctx }) => ctx.engine.github(ctx.user)),
  connectGitHub: procedure.input(GitHubForm).mutation(({ ctx, input }) => ctx.engine.connectGitHub(ctx.user, input)),
  disconnectGitHub: procedure.mutation(({ ctx }) => ctx.engine.disconnectGitHub(ctx.user)),
  consentToNoSandbox: procedure
    .input(z.boolean())
    .mutation(({ ctx, input }) => ctx.engine.consentToNoSandbox(ctx.user, input)),
});
