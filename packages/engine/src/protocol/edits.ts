import { z } from "zod";
import { BlobId } from "./blob-id.ts";
import { FileVersion } from "./files.ts";

/** Half of what a request's body may hold, which leaves room for JSON's escapes. */
export const MAX_EDITED_BYTES = 512 * 1024;

export const FilePath = z.string().min(1).max(4096);

/** A change that the person made to the files, as the agents are told of it. */
export const PersonEdit = z.object({
  way: z.enum(["editor", "review", "terminal", "base_update"]),
  paths: z.array(z.string()),
  /** From the files as they were just before. Cut where it is long. */
  diff: z.string(),
});
export type PersonEdit = z.infer<typeof PersonEdit>;

export const FileEdit = z.object({
  path: FilePath,
  expected: BlobId.nullable()
    .default(null)
    .describe("The blob that the edit was made on. Leave it out for a new file."),
  to: z.union([
    z.strictObject({ text: z.string().describe("The file keeps its byte order mark and its line endings.") }),
    z.strictObject({ version: FileVersion.nullable().describe("One that the task has had.") }),
    // A REST body's null counts as absent, so `version` can't say this there.
    z.strictObject({ removed: z.literal(true) }),
    z.strictObject({ withoutHunk: z.number().int().min(0).describe("A place among the file's hunks, from 0.") }),
  ]),
});
export type FileEdit = z.infer<typeof FileEdit>;

export const TextQuery = z.object({
  text: z
    .string()
    .min(1)
    .max(500)
    .regex(/^[^\0\r\n]*$/, "must be one line"),
  isPattern: z.boolean().default(false),
  matchesCase: z.boolean().default(false),
});
export type TextQuery = z.infer<typeof TextQuery>;

export interface TextMatches {
  matches: { path: string; line: number; text: string }[];
  more: boolean;
}
