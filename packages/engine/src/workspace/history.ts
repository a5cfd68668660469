import { join } from "node:path";
import type { BaseFiles } from "./base-files.ts";
import type { View } from "./mirror.ts";
import { isSafePath, unquotePath } from "./paths.ts";
import { writeTree } from "./storage.ts";

interface FileLine {
  line: string;
  blob: string;
  quotedPath: string;
}

/** Fills `folder` with the objects, index and HEAD of a git directory that holds no denied file, in any commit. */
export async function writeHistory(
  folder: string,
  view: View,
  { commit, branch, base }: { commit: string; branch: string; base: BaseFiles },
): Promise<void> {
  const head = await withoutDeniedFiles(view, commit, base);
  await writeTree(folder, {
    "objects/pack/": "",
    "packed-refs": `${head} refs/heads/${branch}\n`,
    ...(head === commit && view.shallow && { shallow: view.shallow }),
  });
  const packing = ["--revs", "--quiet", "--window=0", "--compression=1", "--delta-base-offset"];
  await Promise.all([
    view.git.bytes(["pack-objects", ...packing, join(folder, "objects/pack/pack")], { input: `${head}\n` }),
    view.git.bytes(["read-tree", head], { env: { GIT_INDEX_FILE: join(folder, "index") } }),
  ]);
}

/**
 * Gives the commit itself when its history is clean, and else a copy of that history without the denied files.
 * Merely leaving their blobs out would break `git commit`, `git stash` and `git log -p`.
 */
async function withoutDeniedFiles({ git }: View, commit: string, base: BaseFiles): Promise<string> {
  const ref = `refs/pins/${commit}`;
  const pieces = parseExport((await git.bytes(["fast-export", "--no-data", "--reencode=no", ref])).toString("latin1"));
  const hidden = new Set(
    pieces
      .filter((piece) => typeof piece !== "string")
      .filter(({ quotedPath }) => {
        const path = unquotePath(quotedPath);
        return base.isDenied(path) || !isSafePath(path);
      }),
  );
  if (hidden.size === 0) return commit;

  // A denied file may once have had a harmless name.
  const secrets = new Set([...hidden].map(({ blob }) => blob));
  for (const { blob } of base.files.values()) secrets.delete(blob);
  const stream = pieces.map((piece) => {
    if (typeof piece === "string") return piece;
    return hidden.has(piece) || secrets.has(piece.blob) ? `D ${piece.quotedPath}\n` : piece.line;
  });
  await git.bytes(["fast-import", "--quiet", "--force", "--date-format=raw-permissive"], {
    input: Buffer.from(stream.join(""), "latin1"),
  });
  return git.text(["rev-parse", ref]);
}

/** Picks the lines that set a file out of a `git fast-export` stream. A commit message may hold lines like them. */
function parseExport(stream: string): (string | FileLine)[] {
  const pieces: (string | FileLine)[] = [];
  for (let start = 0; start < stream.length; ) {
    const lineEnd = stream.indexOf("\n", start) + 1 || stream.length;
    const line = stream.slice(start, lineEnd);
    const end = lineEnd + Number(/^data (\d+)\n/.exec(line)?.[1] ?? 0);
    const [, blob, quotedPath] = /^M \d+ (\w+) (.+)\n/.exec(line) ?? [];
    pieces.push(blob && quotedPath ? { line, blob, quotedPath } : stream.slice(start, end));
    start = end;
  }
  return pieces;
}
