import { mkdir, readdir, readFile, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { MAX_SKILL_BYTES, MAX_SKILL_FILES, messageOf, Problem } from "@proofloop/engine/protocol";

const SKIPPED = /^(\.git|node_modules|\.DS_Store)$/;

/** To a person, a path that can't be read or written is a fault of their input. */
export function asPathProblem(error: unknown): never {
  const isOfSystem = error instanceof Error && "syscall" in error;
  throw isOfSystem ? new Problem("invalid_input", `${messageOf(error)}. Check the path and its permissions.`) : error;
}

export async function readIfThere(path: string): Promise<Buffer | null> {
  return readFile(path).catch((error: NodeJS.ErrnoException) =>
    error.code === "ENOENT" ? null : asPathProblem(error),
  );
}

export async function put(
  path: string,
  bytes: Buffer | string,
  options: Parameters<typeof writeFile>[2] = {},
): Promise<void> {
  await mkdir(dirname(path), { recursive: true })
    .then(() => writeFile(path, bytes, options))
    .catch(asPathProblem);
}

/** The files below a folder, with `/` in their paths. A link is refused, since it could bring in any file of this machine. */
export async function filesIn(
  root: string,
  isWanted: (path: string) => boolean = () => true,
): Promise<{ path: string; isExecutable: boolean }[]> {
  const [files, folders]: [Awaited<ReturnType<typeof filesIn>>, string[]] = [[], [""]];
  let bytes = 0;
  for (const folder of folders) {
    for (const entry of await readdir(join(root, folder), { withFileTypes: true }).catch(asPathProblem)) {
      const path = folder + entry.name;
      if (SKIPPED.test(entry.name) || !isWanted(path)) continue;
      if (entry.isDirectory()) folders.push(`${path}/`);
      else if (!entry.isFile())
        throw new Problem(
          "invalid_input",
          `${join(root, path)} is a link or no plain file. Put the file itself there.`,
        );
      else {
        const { size, mode } = await stat(join(root, path));
        files.push({ path, isExecutable: (mode & 0o100) !== 0 });
        bytes += size;
      }
      if (files.length > MAX_SKILL_FILES || folders.length > MAX_SKILL_FILES || bytes > MAX_SKILL_BYTES)
        throw new Problem(
          "too_large",
          `${root} holds over ${MAX_SKILL_FILES} files or ${MAX_SKILL_BYTES / 1024 ** 2} MB. Name the folder of one skill.`,
        );
    }
  }
  return files;
}
