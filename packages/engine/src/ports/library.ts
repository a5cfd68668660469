import type { LibrarySkill } from "../protocol/index.ts";

export interface PackedFile {
  path: string;
  bytes: Buffer;
  isExecutable: boolean;
}

/** The skills that each user has installed for themselves. */
export interface LibraryStore {
  list(owner: string): Promise<LibrarySkill[]>;
  /** Of all the user's skills. */
  paths(owner: string): Promise<{ skill: string; path: string }[]>;
  /** All of a skill's, or only one. */
  files(owner: string, skill: string, path?: string): Promise<PackedFile[]>;
  /** Replaces one of the same name, whole. */
  save(owner: string, skill: { name: string; description: string; files: PackedFile[] }): Promise<void>;
  remove(owner: string, name: string): Promise<boolean>;
}
