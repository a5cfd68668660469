import {
  Answer,
  ConnectableProvider,
  GitHubForm,
  InvitationForm,
  Message,
  ProviderForm,
  Rejection,
  Resumption,
  TaskQuery,
  TaskRequest,
  TokenForm,
  TrustLevel,
} from "@proofloop/engine/protocol";
import { tracked } from "@trpc/server";
import { z } from "zod";
import { withRows } from "./batch-rows.ts";
import { procedure, router } from "./procedure.ts";

const task = { id: z.string().max(200) };
const ById = z.object(task);
const Seq = z.coerce
  .number<string>()
  .int()
  .min(0)
  .max(2 ** 31 - 1);

export const appRouter = router({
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

  start: procedure
    .input(TaskRequest.extend({ idempotencyKey: z.string().regex(/^[\x20-\x7e]{1,200}$/) }))
    .mutation(({ ctx, input: { idempotencyKey, ...request } }) => ctx.engine.start(ctx.user, request, idempotencyKey)),
  startTour: procedure.mutation(({ ctx }) => ctx.engine.startTour(ctx.user)),
  approve: procedure
    .input(Answer.extend(task))
    .mutation(({ ctx, input: { id, ...answer } }) => ctx.engine.approve(ctx.user, id, answer)),
  reject: procedure
    .input(Rejection.extend(task))
    .mutation(({ ctx, input: { id, ...rejection } }) => ctx.engine.reject(ctx.user, id, rejection)),
  message: procedure
    .input(Message.extend(task))
    .mutation(({ ctx, input: { id, ...message } }) => ctx.engine.message(ctx.user, id, message)),
  cancel: procedure
    .input(Answer.extend(task))
    .mutation(({ ctx, input: { id, ...answer } }) => ctx.engine.cancel(ctx.user, id, answer)),
  resume: procedure
    .input(Resumption.extend(task))
    .mutation(({ ctx, input: { id, ...resumption } }) => ctx.engine.resume(ctx.user, id, resumption)),
  merge: procedure.input(ById).mutation(({ ctx, input }) => ctx.engine.merge(ctx.user, input.id)),
  remove: procedure.input(ById).mutation(({ ctx, input }) => ctx.engine.remove(ctx.user, input.id)),

  batches: procedure.input(TaskQuery).query(({ ctx, input }) => ctx.engine.batches(ctx.user, input)),
  batch: procedure.input(ById).query(({ ctx, input }) => ctx.engine.batch(ctx.user, input.id).then(withRows)),
  cancelBatch: procedure
    .input(ById)
    .mutation(({ ctx, input }) => ctx.engine.cancelBatch(ctx.user, input.id).then(withRows)),
  retryBatch: procedure
    .input(Resumption.extend(task))
    .mutation(({ ctx, input: { id, ...resumption } }) =>
      ctx.engine.retryBatch(ctx.user, id, resumption).then(withRows),
    ),

  roster: procedure.query(({ ctx }) => ctx.engine.access.roster(ctx.user)),
  invite: procedure.input(InvitationForm).mutation(({ ctx, input }) => ctx.engine.access.invite(ctx.user, input)),
  withdraw: procedure.input(ById).mutation(({ ctx, input }) => ctx.engine.access.withdraw(ctx.user, input.id)),
  setTrust: procedure
    .input(ById.extend({ trustLevel: TrustLevel }))
    .mutation(({ ctx, input }) => ctx.engine.access.setTrust(ctx.user, input.id, input.trustLevel)),
  removeMember: procedure.input(ById).mutation(({ ctx, input }) => ctx.engine.access.removeMember(ctx.user, input.id)),
  tokens: procedure.query(({ ctx }) => ctx.engine.access.tokens(ctx.user)),
  createToken: procedure.input(TokenForm).mutation(({ ctx, input }) => ctx.engine.access.createToken(ctx.user, input)),
  revokeToken: procedure.input(ById).mutation(({ ctx, input }) => ctx.engine.access.revokeToken(ctx.user, input.id)),

  tasks: procedure.input(TaskQuery).query(({ ctx, input }) => ctx.engine.tasks(ctx.user, input)),
  fileSides: procedure
    .input(z.object({ ...task, path: z.string().max(4096) }))
    .query(({ ctx, input }) => ctx.engine.fileSides(ctx.user, input.id, input.path)),
  log: procedure.input(z.object({ ...task, lastEventId: Seq })).subscription(async function* ({ ctx, input, signal }) {
    if (!signal) throw new Error("A subscription needs a signal, or it would never end.");
    let seq = input.lastEventId;
    for await (const batch of ctx.engine.log(ctx.user, input.id, { after: seq, signal })) {
      seq = batch.events.at(-1)?.seq ?? seq;
      yield tracked(String(seq), batch);
    }
  }),
});

export type AppRouter = typeof appRouter;
