const MOST_LINES = 300;

function listToDepth(paths: readonly string[], depth: number): string[] {
  const folded = new Map<string, number>();
  for (const path of paths) {
    const parts = path.split("/");
    const line = parts.length > depth ? `${parts.slice(0, depth).join("/")}/` : path;
    folded.set(line, (folded.get(line) ?? 0) + 1);
  }
  return [...folded].map(([line, count]) => (line.endsWith("/") ? `${line} (${count} files)` : line));
}

/** One path a line, with the deepest folders folded until the list is short enough for a prompt. */
export function fileTree(paths: readonly string[]): string {
  let lines = listToDepth(paths, 1);
  for (let depth = 2; lines.some((line, index) => line !== paths[index]); depth++) {
    const deeper = listToDepth(paths, depth);
    if (deeper.length > MOST_LINES) break;
    lines = deeper;
  }
  const hidden = lines.length - MOST_LINES;
  return [...lines.slice(0, MOST_LINES), ...(hidden > 0 ? [`(${hidden} more)`] : [])].join("\n");
}
