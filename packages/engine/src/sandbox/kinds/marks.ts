import { createHash, randomInt } from "node:crypto";

// The first 13 digits of the marks that runner/processes.ts describes.

const SANDBOXES = 1_000_000;
const ownMarks = new Set<string>();
let counter = randomInt(SANDBOXES);

function instanceDigits(instance: string): string {
  return String(1_000_000 + (createHash("sha256").update(instance).digest().readUInt32BE() % 8_000_000));
}

export function newMark(instance: string): string {
  const mark = instanceDigits(instance) + String(counter++ % SANDBOXES).padStart(6, "0");
  ownMarks.add(mark);
  return mark;
}

export function forgetMark(mark: string): void {
  ownMarks.delete(mark);
}

/** Whether an earlier process with the same data folder gave out this mark. */
export function isLeftOver(instance: string, mark: string): boolean {
  return mark.startsWith(instanceDigits(instance)) && !ownMarks.has(mark.slice(0, 13));
}
