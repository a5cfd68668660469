import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

function unlessGone<Item>(read: () => Item[]): Item[] {
  try {
    return read();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return [];
    throw error;
  }
}

/** The files under a folder that hold the text. A running server may remove workspaces meanwhile. */
export function filesHolding(folder: string, text: string): string[] {
  return unlessGone(() => readdirSync(folder, { withFileTypes: true })).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return filesHolding(path, text);
    return unlessGone(() => (entry.isFile() && readFileSync(path).includes(text) ? [path] : []));
  });
}
