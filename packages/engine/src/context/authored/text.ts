import type { FileFault } from "../../protocol/index.ts";

const MAX_BYTES = 512 * 1024;

/** What is wrong with one file that a person wrote. The other files still load. */
export class Unreadable extends Error {
  readonly line: number | null;

  constructor(line: number | null, message: string) {
    super(message);
    this.line = line;
  }
}

/** Null stands for a link that leads to no file. */
export function authoredText(bytes: Buffer | null): string {
  if (!bytes) throw new Unreadable(null, "It is a link to a file that is missing or out of reach. Put the file here.");
  if (bytes.length > MAX_BYTES) throw new Unreadable(null, `It is over ${MAX_BYTES / 1024} KB. Split it up.`);
  const text = new TextDecoder().decode(bytes);
  const nul = text.indexOf("\0");
  if (nul >= 0) throw new Unreadable(text.slice(0, nul).split("\n").length, "It is not UTF-8 text. Save it as UTF-8.");
  return text;
}

/** Gives null for a file that can't be read, and adds the reason to `faults`. */
export async function orFault<Value>(
  path: string,
  faults: FileFault[],
  read: () => Promise<Value>,
): Promise<Value | null> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    faults.push({ path, line: error.line, message: error.message });
    return null;
  }
}
