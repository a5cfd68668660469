import { NoteEdit, NoteForm, NoteQuery } from "@proofloop/engine/protocol";
import { ById, procedure, router } from "../procedure.ts";

export const memoryRouter = router({
  notes: procedure.input(NoteQuery).query(({ ctx, input }) => ctx.engine.memory.notes(ctx.user, input)),
  notedRepositories: procedure.query(({ ctx }) => ctx.engine.memory.repositories(ctx.user)),
  addNote: procedure.input(NoteForm).mutation(({ ctx, input }) => ctx.engine.memory.add(ctx.user, input)),
  editNote: procedure
    .input(NoteEdit.extend(ById.shape))
    .mutation(({ ctx, input: { id, ...edit } }) => ctx.engine.memory.edit(ctx.user, id, edit)),
  removeNote: procedure.input(ById).mutation(({ ctx, input }) => ctx.engine.memory.remove(ctx.user, input.id)),
});
