import { constants } from "node:fs";
import { mkdir, open } from "node:fs/promises";
import { dirname, join } from "node:path";

/**
 * Writes files that only grow, given every line from their first. Each line goes to its own offset, so a writer that
 * starts over, or a second one, doubles nothing, and `tail -f` sees only what is new.
 */
export function growingFiles(folder: string): (lines: { file: string; line: string }[]) => Promise<void> {
  const lengths = new Map<string, number>();
  return async (lines) => {
    for (const file of new Set(lines.map((each) => each.file))) {
      const bytes = Buffer.from(lines.flatMap((each) => (each.file === file ? `${each.line}\n` : [])).join(""));
      const [path, offset] = [join(folder, file), lengths.get(file) ?? 0];
      await mkdir(dirname(path), { recursive: true });
      const handle = await open(path, constants.O_WRONLY | constants.O_CREAT);
      await handle.write(bytes, 0, bytes.length, offset).finally(() => handle.close());
      lengths.set(file, offset + bytes.length);
    }
  };
}
