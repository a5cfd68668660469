import {
  Answer,
  Approval,
  Fork,
  HunkSeconds,
  Message,
  ModelWish,
  Moment,
  Rejection,
  Resumption,
  TaskQuery,
  TaskRequest,
} from "@proofloop/engine/protocol";
import { tracked } from "@trpc/server";
import { z } from "zod";
import { ById, procedure, router } from "../procedure.ts";

const Seq = z.coerce
  .number<string>()
  .int()
  .min(0)
  .max(2 ** 31 - 1);

export const taskRouter = router({
  start: procedure
    .input(TaskRequest.extend({ idempotencyKey: z.string().regex(/^[\x20-\x7e]{1,200}$/) }))
    .mutation(({ ctx, input: { idempotencyKey, ...request } }) => ctx.engine.start(ctx.user, request, idempotencyKey)),
  startTour: procedure.mutation(({ ctx }) => ctx.engine.startTour(ctx.user)),
  approve: procedure
    .input(Approval.extend(ById.shape))
    .mutation(({ ctx, input: { id, ...answer } }) => ctx.engine.approve(ctx.user, id, answer)),
  reject: procedure
    .input(Rejection.extend(ById.shape))
    .mutation(({ ctx, input: { id, ...rejection } }) => ctx.engine.reject(ctx.user, id, rejection)),
  message: procedure
    .input(Message.extend(ById.shape))
    .mutation(({ ctx, input: { id, ...message } }) => ctx.engine.message(ctx.user, id, message)),
  cancel: procedure
    .input(Answer.extend(ById.shape))
    .mutation(({ ctx, input: { id, ...answer } }) => ctx.engine.cancel(ctx.user, id, answer)),
  resume: procedure
    .input(Resumption.extend(ById.shape))
    .mutation(({ ctx, input: { id, ...resumption } }) => ctx.engine.resume(ctx.user, id, resumption)),
  merge: procedure.input(ById).mutation(({ ctx, input }) => ctx.engine.merge(ctx.user, input.id)),
  remove: procedure.input(ById).mutation(({ ctx, input }) => ctx.engine.remove(ctx.user, input.id)),
  unqueue: procedure
    .input(ById.extend({ queuedId: z.number().int(), send: z.boolean() }))
    .mutation(({ ctx, input: { id, ...choice } }) => ctx.engine.unqueue(ctx.user, id, choice)),
  setModel: procedure
    .input(ModelWish.extend(ById.shape))
    .mutation(({ ctx, input: { id, ...wish } }) => ctx.engine.setModel(ctx.user, id, wish)),
  rewind: procedure
    .input(Moment.extend(ById.shape))
    .mutation(({ ctx, input: { id, ...moment } }) => ctx.engine.rewind(ctx.user, id, moment)),
  fork: procedure
    .input(Fork.extend(ById.shape))
    .mutation(({ ctx, input: { id, ...fork } }) => ctx.engine.fork(ctx.user, id, fork)),
  reopen: procedure.input(ById).mutation(({ ctx, input }) => ctx.engine.reopen(ctx.user, input.id)),
  tryHunks: procedure
    .input(ById.extend({ seconds: HunkSeconds.min(1) }))
    .mutation(({ ctx, input }) => ctx.engine.tryHunks(ctx.user, input.id, input.seconds)),

  tasks: procedure.input(TaskQuery).query(({ ctx, input }) => ctx.engine.tasks(ctx.user, input)),
  log: procedure.input(ById.extend({ lastEventId: Seq })).subscription(async function* ({ ctx, input, signal }) {
    if (!signal) throw new Error("A subscription needs a signal, or it would never end.");
    let seq = input.lastEventId;
    for await (const batch of ctx.engine.log(ctx.user, input.id, { after: seq, signal })) {
      seq = batch.events.at(-1)?.seq ?? seq;
      yield tracked(String(seq), batch);
    }
  }),
});
