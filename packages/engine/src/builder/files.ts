import { createHash } from "node:crypto";
import type { RunState } from "../core/state.ts";
import type { Blobs } from "../ports/workspace.ts";
import { type EventBody, isWorkingFile, WORKING_FILES } from "../protocol/index.ts";
import { checkpointEvents } from "../runtime/checkpoint-events.ts";
import { describeChange } from "../workspace/index.ts";

type Held = Pick<RunState, "files">;

/** A build's workspace is the skill's folder, on an empty base. */
export async function readText({ files }: Held, path: string, blobs: Blobs): Promise<string | null> {
  const version = files.get(path)?.after;
  return version ? new TextDecoder().decode(await blobs.get(version.blob)) : null;
}

/** The skill's own files, each Markdown file with its text. */
export async function readSkill(state: Held, blobs: Blobs): Promise<Map<string, string | null>> {
  const files = new Map<string, string | null>();
  for (const path of [...state.files.keys()].filter((each) => !isWorkingFile(each)).sort())
    files.set(path, /\.md$/i.test(path) ? await readText(state, path, blobs) : null);
  return files;
}

/** Changes whenever the evidence would have to be gathered again. */
export function evidenceSubject({ files, skill }: RunState): string {
  const tried = [...files.values()].filter(({ path }) => !isWorkingFile(path) || path === WORKING_FILES.tests);
  const versions = tried.map(({ path, after }) => `${path} ${after?.blob}`).sort();
  return createHash("sha256")
    .update(JSON.stringify([skill?.about.name, versions]))
    .digest("hex");
}

/** The events that write these files. Null removes one. */
export async function writeEvents(
  { files }: Held,
  texts: ReadonlyMap<string, string | null>,
  blobs: Blobs,
): Promise<EventBody[]> {
  const updates = [];
  for (const [path, text] of texts) {
    const bytes = text === null ? null : Buffer.from(text.endsWith("\n") ? text : `${text}\n`);
    const next = bytes && ({ bytes, version: { blob: await blobs.put(bytes), mode: "100644" } } as const);
    if (next?.version.blob !== files.get(path)?.after?.blob) updates.push(describeChange(path, null, next));
  }
  return checkpointEvents(files, updates);
}
