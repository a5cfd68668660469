import { gainsKey } from "../keys/redaction.ts";
import type { FileLimits } from "../ports/workspace.ts";
import {
  type EventBody,
  type LoopRequest,
  Problem,
  parseInput,
  type SavedFile,
  type Task,
  TaskRequest,
  type User,
} from "../protocol/index.ts";
import { blobId } from "../support/blob-id.ts";
import { MAX_CHANGED_FILES } from "../workspace/index.ts";
import { type Installation, requireTrust } from "./installation.ts";
import { type Draft, drafter, startDraft } from "./new-runs.ts";

type Carried = Pick<SavedFile, "path" | "mode"> & { bytes: Buffer };

function taskRequestOf({ snapshot, ...given }: LoopRequest): TaskRequest {
  const { goal, team, agents, queue, handOffs, base, options } = snapshot;
  const request = {
    workflow: "loop",
    ...options,
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
    task: goal,
    repo: given.repo,
    branch: base.commit ?? undefined,
    uncommitted: false,
    loop: { team, progress: { agents, queue, handOffs } },
  };
  return parseInput(TaskRequest, request, "The snapshot");
}

function filesOf(saved: SavedFile[], limits: FileLimits): Carried[] {
  const files = saved.map(({ path, mode, text, base64 }) => {
    if ([text, base64].filter((content) => content !== undefined).length !== (mode === null ? 0 : 1)) {
      throw new Problem(
        "invalid_input",
        `The snapshot's file ${path} needs a mode and either text or base64, or none of them if it is deleted.`,
      );
    }
    return { path, mode, bytes: text === undefined ? Buffer.from(base64 ?? "", "base64") : Buffer.from(text) };
  });
  const sizes = files.map(({ bytes }) => bytes.length);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  if (
    files.length <= MAX_CHANGED_FILES &&
    total <= limits.changeBytes &&
    sizes.every((size) => size <= limits.fileBytes)
  )
    return files;
  throw new Problem(
    "too_large",
    `Here a change may hold ${MAX_CHANGED_FILES} files and ${limits.changeBytes} bytes, and one file ${limits.fileBytes}. Raise the limits, or take files out of the snapshot.`,
  );
}

async function requireNoKey(files: Carried[], keys: string[]): Promise<void> {
  for (const { path, bytes } of files) {
    if (await gainsKey(bytes, keys, async () => null))
      throw new Problem("invalid_input", `The snapshot's file ${path} holds one of your keys. Take the key out.`);
  }
}

async function draftOf(installation: Installation, user: User, request: LoopRequest): Promise<Draft> {
  const { messages, answers, task, base } = request.snapshot;
  const files = filesOf(request.snapshot.files, installation.limits);
  const draft = await (await drafter(installation, user))(taskRequestOf(request));
  await requireNoKey(files, await installation.keychain.keysOf({ owner: user.id, model: draft.model }));
  const carried: EventBody = {
    type: "loop_carried_over",
    messages,
    answers,
    tokensUsed: task.tokensUsed,
    cost: task.cost,
    branch: base.branch,
    files: files.map(({ path, mode, bytes }) => ({ path, version: mode && { blob: blobId(bytes), mode } })),
  };
  return { ...draft, inherited: [carried], blobs: [...(draft.blobs ?? []), ...files.map(({ bytes }) => bytes)] };
}

export async function goOnFromSnapshot(
  installation: Installation,
  user: User,
  { request, idempotencyKey }: { request: LoopRequest; idempotencyKey?: string },
): Promise<Task> {
  requireTrust(user, "builder", "start work");
  return startDraft(installation, user, { idempotencyKey, draft: () => draftOf(installation, user, request) });
}
