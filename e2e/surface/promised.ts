import { readFileSync, writeFileSync } from "node:fs";
import type { Surface } from "./present.ts";

const FILE = new URL("promised.txt", import.meta.url);

/** Each paragraph has places, and then the names that they all have, indented. */
export function readPromised(): Surface {
  const paragraphs = readFileSync(FILE, "utf8")
    .trim()
    .split(/\r?\n\r?\n/);
  return Object.fromEntries(
    paragraphs.flatMap((paragraph) => {
      const lines = paragraph.split(/\r?\n/);
      const names = lines.flatMap((line) => (line.startsWith(" ") ? line.trim() : []));
      return lines.flatMap((line) => (line.startsWith(" ") ? [] : [[line, names]]));
    }),
  );
}

export function writePromised(surface: Surface): void {
  const placesByNames = new Map<string, string>();
  for (const [place, names] of Object.entries(surface)) {
    const lines = names.map((name) => `  ${name}\n`).join("");
    placesByNames.set(lines, `${placesByNames.get(lines) ?? ""}${place}\n`);
  }
  writeFileSync(FILE, [...placesByNames].map(([names, places]) => places + names).join("\n"));
}

/** What a program that was written against `promised` would miss in `present`. */
export function breaksBetween(promised: Surface, present: Surface): string[] {
  return Object.entries(promised).flatMap(([place, names]) => {
    const now = present[place];
    if (!now) return `${place} is gone`;
    const isDemand = (name: string): boolean => name.endsWith("!");
    const hasOldParent = (name: string): boolean => !name.includes(".") || names.includes(name.replace(/\.[^.]*$/, ""));
    return [
      ...names.filter((name) => !isDemand(name) && !now.includes(name)).map((name) => `${place} has lost ${name}`),
      ...now
        .filter((name) => isDemand(name) && !names.includes(name) && hasOldParent(name))
        .map((name) => `${place} now needs ${name}`),
    ];
  });
}
