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

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** As much of a commit's id as a person needs. */
export function shortCommit(commit: string): string {
  return commit.slice(0, 10);
}
