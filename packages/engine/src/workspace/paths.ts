const MAX_PATH_BYTES = 4000;
/** Characters that macOS passes over when it compares names. */
const INVISIBLE = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;
/** Every spelling that some file system takes for `.git`. */
const GIT_FOLDER = /(^|[/\\])(\.git|git~1)[. ]*($|[/\\:])/i;
/** NUL, the mark of a name that was not UTF-8, and a lone surrogate. */
const UNSTORABLE = /[\0\ufffd\p{Surrogate}]/u;

/** Whether a commit can hold this path, and checking it out stays inside the working tree on any system. */
export function isSafePath(path: string): boolean {
  return (
    !/(^|\/)\.{0,2}(\/|$)/.test(path) &&
    !UNSTORABLE.test(path) &&
    !GIT_FOLDER.test(path.replace(INVISIBLE, "")) &&
    Buffer.byteLength(path) <= MAX_PATH_BYTES
  );
}

/** `a/b/c` gives `a` and `a/b`. */
export function foldersOf(path: string): string[] {
  const folders: string[] = [];
  for (let end = path.indexOf("/"); end >= 0; end = path.indexOf("/", end + 1)) folders.push(path.slice(0, end));
  return folders;
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Tells whether a file at a path would replace one of `paths`, or a folder of one, or would lie below one. */
export function collidesWith(paths: Iterable<string>): (path: string) => boolean {
  const files = new Set(paths);
  const folders = new Set([...files].flatMap(foldersOf));
  return (path) => files.has(path) || folders.has(path) || foldersOf(path).some((folder) => files.has(folder));
}

/** Git's quoting, used only where the plain name would be misread. */
export function quotePath(path: string): string {
  const escaped = path.replace(/["\\]|[^ -~\u0080-\uffff]/g, (character) =>
    '"\\'.includes(character) ? `\\${character}` : `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`,
  );
  return escaped === path && !/^ | $/.test(path) ? path : `"${escaped}"`;
}

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** Reads a path as git prints it by default, with every byte beyond ASCII in octal. */
export function unquotePath(quoted: string): string {
  if (!quoted.startsWith('"')) return quoted;
  const bytes = quoted
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, "latin1").toString();
}
