import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { messageOf } from "../../protocol/index.ts";
import type { Source } from "./source.ts";
import { Unreadable } from "./text.ts";

const MAX_FILE_BYTES = 10 * 1024 * 1024;

/** The files of a folder of the server's. Nothing is kept, so a change counts at once. */
export function diskSource(root: string): Source {
  return {
    realPath: (path) => realpath(resolve(root, path)).catch(() => null),
    list: (path) =>
      readdir(resolve(root, path)).then(
        (names) => names.sort(),
        () => null,
      ),
    async read(path) {
      const found = await stat(resolve(root, path)).catch(() => null);
      if (!found?.isFile()) return null;
      if (found.size > MAX_FILE_BYTES) throw new Unreadable(null, "It is over 10 MB. Split it up.");
      return readFile(resolve(root, path)).catch((error: unknown) => {
        throw new Unreadable(null, `The server can't read it (${messageOf(error)}). Check its permissions.`);
      });
    },
  };
}
