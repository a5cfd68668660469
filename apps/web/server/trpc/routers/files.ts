import { BlobId, FileEdit, FilePath, TextQuery } from "@proofloop/engine/protocol";
import { ById, procedure, router } from "../procedure.ts";

export const fileRouter = router({
  basePaths: procedure.input(ById).query(({ ctx, input }) => ctx.engine.files.basePaths(ctx.user, input.id)),
  baseFile: procedure
    .input(ById.extend({ path: FilePath }))
    .query(({ ctx, input }) => ctx.engine.files.baseFile(ctx.user, input.id, input.path)),
  fileSides: procedure
    .input(ById.extend({ path: FilePath }))
    .query(({ ctx, input }) => ctx.engine.files.sides(ctx.user, input.id, input.path)),
  compare: procedure
    .input(ById.extend({ before: BlobId.nullable(), after: BlobId.nullable() }))
    .query(({ ctx, input: { id, ...blobs } }) => ctx.engine.files.compare(ctx.user, id, blobs)),
  search: procedure
    .input(TextQuery.extend(ById.shape))
    .query(({ ctx, input: { id, ...query } }) => ctx.engine.files.search(ctx.user, id, query)),
  editFile: procedure
    .input(FileEdit.extend(ById.shape))
    .mutation(({ ctx, input: { id, ...edit } }) => ctx.engine.files.edit(ctx.user, id, edit)),
});
