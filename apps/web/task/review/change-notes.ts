import type { FileChange, FileMode } from "@proofloop/engine/protocol";

const MODE_NAMES: Record<FileMode, string> = {
  "100644": "a plain file",
  "100755": "an executable file",
  "120000": "a symbolic link",
};

export function modeNote({ before, after }: FileChange): string | null {
  if (before && after && before.mode !== after.mode) {
    return `Was ${MODE_NAMES[before.mode]}, is now ${MODE_NAMES[after.mode]}`;
  }
  if ((after ?? before)?.mode === "120000") return "A symbolic link, shown as its target";
  return !before && after?.mode === "100755" ? "Executable" : null;
}

function lineEndingOf(text: string): string | null {
  const endings = new Set(text.match(/\r\n|\r|\n/g));
  if (endings.size !== 1) return endings.size === 0 ? null : "mixed";
  return endings.has("\n") ? "LF" : endings.has("\r") ? "CR" : "CRLF";
}

/** Monaco hides line endings and a byte order mark, so a change to them has to be said in words. */
export function hiddenChanges(before: string, after: string): string[] {
  const notes: string[] = [];
  const [from, to] = [lineEndingOf(before), lineEndingOf(after)];
  if (from && to && from !== to) notes.push(`Line endings change from ${from} to ${to}`);
  const [hadMark, hasMark] = [before.startsWith("\ufeff"), after.startsWith("\ufeff")];
  if (hadMark !== hasMark) notes.push(`The byte order mark is ${hasMark ? "added" : "removed"}`);
  return notes;
}
