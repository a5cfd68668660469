import { buffer } from "node:stream/consumers";
import type { PackedFile } from "../ports/library.ts";
import { isProblem, MAX_SKILL_FILES, messageOf, Problem } from "../protocol/index.ts";
import { isLitter, requireSize } from "./package.ts";

const MOST_ENTRIES = 10 * MAX_SKILL_FILES;
const [KIND, LINK] = [0o170000, 0o120000];

async function unpack(archive: Buffer): Promise<PackedFile[]> {
  const { fromBufferPromise } = (await import("yauzl")).default;
  // It refuses a name that leads out of the archive, and stops at an entry that is larger than it says.
  const zip = await fromBufferPromise(archive, { validateEntrySizes: true });
  if (zip.entryCount > MOST_ENTRIES) requireSize({ files: zip.entryCount, bytes: 0 });
  const files: PackedFile[] = [];
  let bytes = 0;
  for await (const entry of zip.eachEntry()) {
    const [path, mode] = [entry.fileName.replace(/^(\.\/)+/, ""), entry.externalFileAttributes >>> 16];
    if (entry.fileName.endsWith("/") || isLitter(path)) continue;
    if ((mode & KIND) === LINK)
      throw new Problem("invalid_input", `${path} in the archive is a link. Put the file itself there.`);
    bytes += entry.uncompressedSize;
    requireSize({ files: files.length + 1, bytes });
    files.push({
      path,
      bytes: await buffer(await zip.openReadStreamPromise(entry)),
      isExecutable: (mode & 0o100) !== 0,
    });
  }
  return files;
}

/** Into memory alone: nothing of an archive is ever written to the server's disk. */
export function readArchive(archive: Buffer): Promise<PackedFile[]> {
  return unpack(archive).catch((error: unknown) => {
    if (isProblem(error)) throw error;
    throw new Problem(
      "invalid_input",
      `The archive can't be used (${messageOf(error).slice(0, 300)}). Zip the skill's folder anew.`,
    );
  });
}

export async function writeArchive(name: string, files: PackedFile[]): Promise<Buffer> {
  const zip = new (await import("yazl")).default.ZipFile();
  for (const { path, bytes, isExecutable } of files)
    zip.addBuffer(bytes, `${name}/${path}`, { mode: isExecutable ? 0o100755 : 0o100644 });
  zip.end();
  return buffer(zip.outputStream);
}
