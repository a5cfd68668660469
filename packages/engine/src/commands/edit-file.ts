import type { RunState } from "../core/state.ts";
import { gainsKey } from "../keys/redaction.ts";
import type { Blobs, FileLimits, FileUpdate, Project } from "../ports/workspace.ts";
import {
  type EventBody,
  type FileEdit,
  type FileVersion,
  MAX_EDITED_BYTES,
  Problem,
  sameVersion,
  type User,
} from "../protocol/index.ts";
import { checkpointEvents, describeEdit } from "../runtime/checkpoint-events.ts";
import { rewrite } from "../tools/splice.ts";
import {
  type Content,
  collidesWith,
  contentOf,
  describeChange,
  isBinary,
  MAX_CHANGED_FILES,
  splitHunks,
  withoutHunk,
} from "../workspace/index.ts";
import { answer } from "./answer.ts";
import { type Installation, withProject } from "./installation.ts";

interface Sides {
  base: Content | null;
  now: Content | null;
}

async function sidesOf(path: string, { files }: RunState, project: Project): Promise<Sides> {
  const [version, bytes] = [project.files.get(path), await project.read(path)];
  const base = version && bytes ? { version, bytes } : null;
  if (base) await project.blobs.put(base.bytes);
  const change = files.get(path);
  return { base, now: change ? await contentOf(change.after, project.blobs) : base };
}

async function edited({ path, to }: FileEdit, { base, now }: Sides, blobs: Blobs): Promise<Content | null> {
  if ("removed" in to) return null;
  if ("version" in to) return contentOf(to.version, blobs);
  const store = async (bytes: Buffer): Promise<Content> => ({
    bytes,
    version: { blob: await blobs.put(bytes), mode: now?.version.mode ?? "100644" },
  });
  if ("text" in to) {
    if (now?.version.mode === "120000") throw new Problem("invalid_input", `${path} is a link. Edit its target.`);
    if (Buffer.byteLength(to.text) > MAX_EDITED_BYTES) {
      throw new Problem("too_large", `A saved file may hold ${MAX_EDITED_BYTES} bytes. Edit this one in the terminal.`);
    }
    return store(now && !isBinary(now.bytes) ? rewrite(now.bytes, to.text) : Buffer.from(to.text));
  }
  const hunk = base && now ? splitHunks(base.bytes, now.bytes)[to.withoutHunk] : undefined;
  if (base && now && hunk) return store(withoutHunk(base.bytes, now.bytes, hunk));
  // A file that was added or removed is one hunk.
  if (to.withoutHunk === 0 && !(base && now)) return base;
  throw new Problem("invalid_input", `${path} has no hunk ${to.withoutHunk}. They count from 0.`);
}

function requireFreePath(path: string, { files }: RunState, project: Project): void {
  const refusal = project.refusal(path);
  if (refusal === "denied")
    throw new Problem("forbidden", `${path} is on the deny list for secrets. Use another name.`);
  if (refusal) throw new Problem("invalid_input", `Git can't store the name ${path}. Give a path such as src/new.js.`);
  const present = [...project.files.keys(), ...files.keys()].filter((other) => files.get(other)?.after !== null);
  if (collidesWith(present)(path))
    throw new Problem("conflict", `${path} is a folder, or lies below a file. Use another name.`);
}

async function requireNoNewKey(text: string, keys: string[], { base }: Sides): Promise<void> {
  if (!(await gainsKey(Buffer.from(text), keys, async () => base?.bytes ?? null))) return;
  throw new Problem(
    "invalid_input",
    "The text holds one of your keys, which would be stored with it. Take the key out.",
  );
}

function requireRoom({ files }: RunState, update: FileUpdate, limits: FileLimits): void {
  const others = [...files.values()].filter(({ path }) => path !== update.path);
  const bytes = others.reduce((sum, { size }) => sum + size, update.size);
  if (others.length < MAX_CHANGED_FILES && bytes <= limits.changeBytes && update.size <= limits.fileBytes) return;
  throw new Problem(
    "too_large",
    `A change may hold ${MAX_CHANGED_FILES} files and ${limits.changeBytes} bytes, and one file ${limits.fileBytes}. Drop something first.`,
  );
}

export function editEvents(
  installation: Installation,
  state: RunState,
  edit: FileEdit,
): Promise<{ events: EventBody[]; version: FileVersion | null }> {
  const { path } = edit;
  // A step of a skill build writes whole files from what it was shown at its start.
  if (state.skill && !state.wait && !state.ended)
    throw new Problem("conflict", "A step is at work on the skill's files. Save once it is over, or stop it first.");
  return withProject(installation, state, async (project) => {
    const sides = await sidesOf(path, state, project);
    if ((sides.now?.version.blob ?? null) !== edit.expected)
      throw new Problem(
        "conflict",
        `${path} has changed since you opened it. Look at it as it is now, then try again.`,
      );
    if ("text" in edit.to) await requireNoNewKey(edit.to.text, await installation.keychain.keysOf(state), sides);
    const next = await edited(edit, sides, project.blobs);
    const version = next?.version ?? null;
    if (sameVersion(version, sides.now?.version)) return { events: [], version };
    if (!sides.now) requireFreePath(path, state, project);
    const update = describeChange(path, sides.base, next);
    if (!sameVersion(update.before, update.after)) requireRoom(state, update, installation.limits);
    const way = "text" in edit.to || "removed" in edit.to ? "editor" : "review";
    const told = await describeEdit(state.files, [update], { way, blobs: project.blobs });
    return { events: [...checkpointEvents(state.files, [update]), told], version };
  });
}

/** The edit goes into the log at once. A worker that has the run puts it on disk before the agent's next call. */
export async function editFile(
  installation: Installation,
  user: User,
  { id, edit }: { id: string; edit: FileEdit },
): Promise<{ version: FileVersion | null }> {
  let version: FileVersion | null = null;
  await answer(installation, { user, id, startsWork: true, mayQuoteKey: true }, async (state) => {
    const made = await editEvents(installation, state, edit);
    version = made.version;
    return made.events;
  });
  return { version };
}
