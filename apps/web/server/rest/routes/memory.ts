import { MemoryNote, NoteEdit, NoteForm, NotePage, NoteQuery } from "@proofloop/engine/protocol";
import { Nothing, type Route, route } from "../route.ts";

export const memoryRoutes: Route[] = [
  route(
    { is: "GET /memory", summary: "List your notes, the newest first", query: NoteQuery, gives: { 200: NotePage } },
    ({ engine, user, query }) => engine.memory.notes(user, query),
  ),
  route(
    {
      is: "POST /memory",
      summary: "Add a note that your tasks on a repository start with",
      body: NoteForm,
      gives: { 201: MemoryNote },
    },
    ({ engine, user, body }) => engine.memory.add(user, body),
  ),
  route(
    {
      is: "PATCH /memory/{id}",
      summary: "Edit a note, which makes it your own",
      body: NoteEdit,
      gives: { 200: MemoryNote },
    },
    ({ engine, user, id, body }) => engine.memory.edit(user, id, body),
  ),
  route({ is: "DELETE /memory/{id}", summary: "Delete a note", gives: { 200: Nothing } }, ({ engine, user, id }) =>
    engine.memory.remove(user, id),
  ),
];
