import type { FileEdit, FileVersion, Hunk, TextMatches, TextQuery, User } from "../protocol/index.ts";

export interface ShownFile {
  blob: string;
  size: number;
  /** Null for bytes that are binary or too many to show. */
  text: string | null;
  /** Why saving the text would damage the file or be refused, as a sentence. Null when it can be edited. */
  readOnly: string | null;
}

/** A side on which the file is absent is null. */
export interface Comparison {
  before: ShownFile | null;
  after: ShownFile | null;
  /** Empty unless both sides can be shown. */
  hunks: Hunk[];
}

/** A task's files, read from the log and the base commit, so that none of this needs a worker. */
export interface Files {
  /** The paths of the base commit, less those on the deny list. */
  basePaths(user: User, id: string): Promise<string[]>;
  /** Null when the base commit has no such file. */
  baseFile(user: User, id: string, path: string): Promise<ShownFile | null>;
  /** Any two versions that the task's files have had. */
  compare(user: User, id: string, blobs: { before: string | null; after: string | null }): Promise<Comparison>;
  /** A changed file as it is now, against the base. */
  sides(user: User, id: string, path: string): Promise<Comparison>;
  /** One such version, or an image that the person gave. */
  bytes(user: User, id: string, blob: string): Promise<Buffer>;
  search(user: User, id: string, query: TextQuery): Promise<TextMatches>;
  /** A person's own edit. Gives what the path then holds. */
  edit(user: User, id: string, edit: FileEdit): Promise<{ version: FileVersion | null }>;
}
