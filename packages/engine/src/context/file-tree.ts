export const TREE_LINES = 300;

/** Null as soon as the list has more than `most` lines. */
function listToDepth(paths: readonly string[], depth: number, most: number): string[] | null {
  const folded = new Map<string, number>();
  for (const path of paths) {
    let end = 0;
    for (let level = 0; level < depth && end < path.length; level++) end = path.indexOf("/", end) + 1 || path.length;
    const line = path.slice(0, end);
    if (folded.set(line, (folded.get(line) ?? 0) + 1).size > most) return null;
  }
  return [...folded].map(([line, count]) => (line.endsWith("/") ? `${line} (${count} files)` : line));
}

/** One path a line, with the deepest folders folded until the list is short enough for a prompt. */
export function fileTree(
  paths: readonly string[],
  { depth: deepest = Number.POSITIVE_INFINITY, lines: most = TREE_LINES } = {},
): string {
  let lines = listToDepth(paths, 1, paths.length) ?? [];
  for (let depth = 2; depth <= deepest && lines.some((line, index) => line !== paths[index]); depth++) {
    const deeper = listToDepth(paths, depth, most);
    if (!deeper) break;
    lines = deeper;
  }
  const hidden = lines.length - most;
  return [...lines.slice(0, most), ...(hidden > 0 ? [`(${hidden} more)`] : [])].join("\n");
}
