import { isUtf8 } from "node:buffer";
import type { Files, ShownFile } from "../api/files.ts";
import { MAX_EDITED_BYTES, Problem } from "../protocol/index.ts";
import { blobId } from "../support/blob-id.ts";
import { isBinary, splitHunks } from "../workspace/index.ts";
import { editFile } from "./edit-file.ts";
import { type Installation, ownRun, ownTask, withProject } from "./installation.ts";

const SHOWN_FILE_BYTES = 2 * 1024 * 1024;

function whyReadOnly(bytes: Buffer): string | null {
  if (isBinary(bytes)) return "It is binary.";
  if (bytes.length > MAX_EDITED_BYTES) return `It is over ${MAX_EDITED_BYTES / 1024} KB. Edit it in the terminal.`;
  if (!isUtf8(bytes)) return "It is not UTF-8, so saving would damage it. Edit it in the terminal.";
  // The editor would turn each into a line break.
  return /\r(?!\n)/.test(bytes.toString()) ? "It holds a lone carriage return. Edit it in the terminal." : null;
}

function show(bytes: Buffer | null): ShownFile | null {
  if (!bytes) return null;
  const text = isBinary(bytes) || bytes.length > SHOWN_FILE_BYTES ? null : bytes.toString();
  return { blob: blobId(bytes), size: bytes.length, text, readOnly: whyReadOnly(bytes) };
}

export function createFiles(installation: Installation): Files {
  const { store } = installation;
  const files: Files = {
    basePaths: async (user, id) =>
      withProject(installation, await ownRun(installation, user, id), async (project) => [...project.files.keys()]),
    baseFile: async (user, id, path) =>
      withProject(installation, await ownRun(installation, user, id), ({ read }) => read(path).then(show)),
    async compare(user, id, blobs) {
      await ownTask(installation, user, id);
      const read = async (blob: string | null): Promise<Buffer | null> => (blob ? store.blobsOf(id).get(blob) : null);
      const [old, next] = [await read(blobs.before), await read(blobs.after)];
      const [before, after] = [show(old), show(next)];
      const isShown = before?.text !== null && after?.text !== null;
      return { before, after, hunks: isShown ? splitHunks(old ?? Buffer.of(), next ?? Buffer.of()) : [] };
    },
    async sides(user, id, path) {
      const change = (await ownRun(installation, user, id)).files.get(path);
      if (!change) throw new Problem("not_found", `The task has no change to ${path}.`);
      return files.compare(user, id, { before: change.before?.blob ?? null, after: change.after?.blob ?? null });
    },
    async bytes(user, id, blob) {
      await ownTask(installation, user, id);
      return store.blobsOf(id).get(blob);
    },
    async search(user, id, query) {
      const state = await ownRun(installation, user, id);
      return withProject(installation, state, (project) => project.search(state.files, query));
    },
    edit: (user, id, edit) => editFile(installation, user, { id, edit }),
  };
  return files;
}
