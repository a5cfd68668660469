/** As many as the API takes with one message. */
const MOST_FILES = 50;

const BEING_TYPED = /(?:^|[\s(])@([^\s@"]{0,200})$/;
const MENTION = /(?:^|[\s(])@(?:"((?:[^"\\]|\\.)+)"|(\S+))/g;

/** The mention that the caret is at the end of. `start` is the place of its @. */
export function mentionAt(text: string, caret: number): { start: number; query: string } | null {
  const query = BEING_TYPED.exec(text.slice(Math.max(0, caret - 202), caret))?.[1];
  return query === undefined ? null : { start: caret - query.length - 1, query };
}

export function mentionOf(path: string): string {
  return /[\s"]/.test(path) ? `@"${path.replace(/["\\]/g, "\\$&")}"` : `@${path}`;
}

/** The words that follow an @, with and without the punctuation after them. */
function candidatesIn(text: string): string[] {
  return [...text.matchAll(MENTION)].flatMap(([, quoted, word = ""]) =>
    quoted ? [quoted.replace(/\\(.)/g, "$1")] : [word, word.replace(/(?::\d+)?[.,:;!?)]{0,3}$/, "")],
  );
}

/** The text alone says which files go with it, so deleting a mention drops its file. `@types/node` is no path. */
export async function mentionedFiles(text: string, readPaths: () => Promise<readonly string[]>): Promise<string[]> {
  const candidates = candidatesIn(text);
  if (candidates.length === 0) return [];
  const paths = new Set(await readPaths());
  const files = [...new Set(candidates)].filter((path) => paths.has(path));
  if (files.length > MOST_FILES) throw new Error(`At most ${MOST_FILES} files can be mentioned. Take some out.`);
  return files;
}
