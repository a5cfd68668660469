import { z } from "zod";
import { Line, PageQuery } from "./requests.ts";

export const MAX_LESSON_CHARACTERS = 500;

export const MemoryNote = z.object({
  id: z.string(),
  repo: z.string().describe("The repository, in the spelling that stands for all of its others."),
  text: z.string(),
  kind: z
    .enum(["own", "fact", "change"])
    .describe("own is one that you wrote or edited. fact is what a task learned, and change what it changed."),
  taskId: z.string().nullable().describe("The task that wrote it. Null for your own."),
  writtenAt: z.number(),
});
export type MemoryNote = z.infer<typeof MemoryNote>;

export const NoteEdit = z.object({
  text: z
    .string()
    .trim()
    .max(MAX_LESSON_CHARACTERS)
    .refine((text) => /[^\s\p{Cc}\p{Cs}]/u.test(text), "must not be blank"),
});
export type NoteEdit = z.infer<typeof NoteEdit>;

export const NoteForm = NoteEdit.extend({ repo: Line.describe("As a task takes it.") });
export type NoteForm = z.infer<typeof NoteForm>;

export const NoteQuery = PageQuery.extend({ repo: Line.optional().describe("As a task takes it. Default: all.") });
export type NoteQuery = z.infer<typeof NoteQuery>;

export const NotePage = z.object({ notes: z.array(MemoryNote), nextCursor: z.string().nullable() });
export type NotePage = z.infer<typeof NotePage>;
