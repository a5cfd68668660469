import { BlobId, FileEdit, FileVersion, Fork, HunkSeconds, ModelWish, Moment, Task } from "@proofloop/engine/protocol";
import { z } from "zod";
import { type Route, route } from "../route.ts";

const gives = { 200: Task };
/** Types that a page may show in an `img`. Opened by itself it is only saved, so an SVG's scripts never run. */
const ShownAs = z.enum([
  "image/png",
  "image/jpeg",
  "image/gif",
  "image/webp",
  "image/avif",
  "image/x-icon",
  "image/svg+xml",
]);

export const workRoutes: Route[] = [
  route(
    {
      is: "GET /agent/task/{id}/blob",
      summary: "Download one version of a changed file, or an image that you gave",
      query: z.object({ blob: BlobId, type: ShownAs.optional() }),
      gives: { 200: "application/octet-stream" },
    },
    async ({ engine, user, id, query }) =>
      new Response(new Uint8Array(await engine.files.bytes(user, id, query.blob)), {
        headers: { "content-type": query.type ?? "application/octet-stream", "content-disposition": "attachment" },
      }),
  ),
  route(
    {
      is: "POST /agent/task/{id}/edit",
      summary: "Save a file, or drop a hunk or a file from the change",
      body: FileEdit,
      gives: { 200: z.object({ version: FileVersion.nullable() }) },
    },
    ({ engine, user, id, body }) => engine.files.edit(user, id, body),
  ),
  route(
    {
      is: "POST /agent/task/{id}/hunks",
      summary: "Find which hunks a test defends. The result comes in `proof.hunks`",
      body: z.object({ seconds: HunkSeconds.min(1).default(120) }),
      gives,
    },
    ({ engine, user, id, body }) => engine.tryHunks(user, id, body.seconds),
  ),
  route(
    { is: "POST /agent/task/{id}/model", summary: "Go on with another model", body: ModelWish, gives },
    ({ engine, user, id, body }) => engine.setModel(user, id, body),
  ),
  route(
    { is: "POST /agent/task/{id}/reopen", summary: "Take an ended task's change to a review", gives },
    ({ engine, user, id }) => engine.reopen(user, id),
  ),
  route(
    { is: "POST /agent/task/{id}/rewind", summary: "Put the files back as they were, and wait", body: Moment, gives },
    ({ engine, user, id, body }) => engine.rewind(user, id, body),
  ),
  route(
    {
      is: "POST /agent/task/{id}/fork",
      summary: "Start a task from an earlier moment of this one",
      body: Fork,
      gives: { 201: Task },
    },
    ({ engine, user, id, body }) => engine.fork(user, id, body),
  ),
];
