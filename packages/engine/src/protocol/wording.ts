// Small turns of phrase, shared by the engine, the command and the pages.

/** At most so many UTF-16 units, and never half a character, which providers and the database refuse. */
export function startOf(text: string, most: number): string {
  return text
    .slice(0, most)
    .replace(/\p{Surrogate}$/u, "")
    .toWellFormed();
}

/** The start of a text, and an ellipsis if it goes on. */
export function shortened(text: string, most: number): string {
  return startOf(text, most) + (text.length > most ? "…" : "");
}

/** As in "a, b and 3 more". */
export function listed(names: readonly string[], most: number): string {
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}

/** The first lines of a list, and one that counts the rest. */
export function firstOf(lines: readonly string[], most: number): string[] {
  return [...lines.slice(0, most), ...(lines.length > most ? [`and ${lines.length - most} more`] : [])];
}

/** The database and the providers refuse NUL and lone surrogates. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll("\0", "\uFFFD");
}

/** Storable too. Line breaks and tabs stay. */
export function withoutControls(text: string): string {
  return text.toWellFormed().replace(/[^\P{Cc}\n\t]/gu, "");
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** As much of a commit's id as a person needs. */
export function shortCommit(commit: string): string {
  return commit.slice(0, 10);
}
