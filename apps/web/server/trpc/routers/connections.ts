import { ConnectableProvider, GitHubForm, ProviderForm } from "@proofloop/engine/protocol";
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
  github: procedure.query(({ ctx }) => ctx.engine.github(ctx.user)),
  connectGitHub: procedure.input(GitHubForm).mutation(({ ctx, input }) => ctx.engine.connectGitHub(ctx.user, input)),
  disconnectGitHub: procedure.mutation(({ ctx }) => ctx.engine.disconnectGitHub(ctx.user)),
  consentToNoSandbox: procedure
    .input(z.boolean())
    .mutation(({ ctx, input }) => ctx.engine.consentToNoSandbox(ctx.user, input)),
});
