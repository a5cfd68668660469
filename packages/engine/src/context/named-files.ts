import { posix } from "node:path";
import type { Project } from "../ports/workspace.ts";
import type { Checkpoint } from "../protocol/index.ts";

const NAMED_FILE_CHARACTERS = 40_000;
const ALL_NAMED_FILES_CHARACTERS = 120_000;

interface NamedFile {
  path: string;
  text: string | null;
  cut: boolean;
}

/** The files that a person named, as the change has them. */
export async function namedFiles(paths: string[], files: Checkpoint, project: Project): Promise<NamedFile[]> {
  const named: NamedFile[] = [];
  let room = ALL_NAMED_FILES_CHARACTERS;
  for (const path of new Set(paths.map((name) => posix.normalize(name)))) {
    const change = files.get(path);
    const bytes = change ? change.after && (await project.blobs.get(change.after.blob)) : await project.read(path);
    const whole = bytes && !bytes.includes(0) ? new TextDecoder().decode(bytes) : "";
    const text = whole.slice(0, Math.min(room, NAMED_FILE_CHARACTERS));
    room -= text.length;
    named.push({ path, text: text || null, cut: text.length < whole.length });
  }
  return named;
}
