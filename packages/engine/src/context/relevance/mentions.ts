const MOST_MENTIONS = 100;
const MOST_MODULES = 1000;
const LONGEST_MENTION = 500;

function sharedEnding(a: string[], b: string[]): number {
  let shared = 0;
  while (shared < a.length && a.at(-1 - shared) === b.at(-1 - shared)) shared++;
  return shared;
}

/** What could be a file's path, as in prose, a stack trace or a link, by its last part. */
function mentionsIn(task: string): Map<string, string[][]> {
  const words = task.toLowerCase().match(/[\p{L}\p{N}_@+./\\-]+/gu) ?? [];
  const paths = words
    .filter((word) => word.length <= LONGEST_MENTION)
    .map((word) => word.replaceAll("\\", "/").replace(/(?<!\.)\.+$/, ""))
    .filter((word) => /[./]\p{L}|.file$/u.test(word) && !word.includes("node_modules/"));
  const byName = new Map<string, string[][]>();
  for (const path of [...new Set(paths)].slice(0, MOST_MENTIONS)) {
    const parts = path.split("/");
    const name = parts.at(-1) ?? "";
    byName.set(name, [...(byName.get(name) ?? []), parts]);
  }
  return byName;
}

/** `pkg.mod.run` and `pkg::mod::run` may mean `pkg/mod` or `mod/run`. */
export function modulesIn(task: string): Set<string> {
  const chains =
    task
      .toLowerCase()
      .replaceAll("::", ".")
      .match(/[\w./-]+/g) ?? [];
  const steps = chains.flatMap((chain) => {
    const parts = chain.split(/[./]/);
    return parts.slice(1).map((part, place) => `${parts[place]}/${part}`);
  });
  return new Set(steps.slice(0, MOST_MODULES));
}

/** How surely the task names each path, up to 1. Files that fit a mention equally well share it. */
export function mentionedPaths(task: string, paths: Iterable<string>): Map<string, number> {
  const mentions = mentionsIn(task);
  const fits = new Map<string[], { fit: number; paths: string[] }>();
  for (const path of mentions.size > 0 ? paths : []) {
    for (const mention of mentions.get(path.slice(path.lastIndexOf("/") + 1).toLowerCase()) ?? []) {
      const parts = path.toLowerCase().split("/");
      const shared = sharedEnding(parts, mention);
      // `lib/util.js` does not name `src/util.js`, but `/home/me/app/util.js` may name `util.js`.
      if (shared === 1 && parts.length > 1 && mention.length > 1) continue;
      const fit = shared + (shared === parts.length ? 0.5 : 0);
      const best = fits.get(mention);
      if (!best || fit > best.fit) fits.set(mention, { fit, paths: [path] });
      else if (fit === best.fit) best.paths.push(path);
    }
  }
  const shares = new Map<string, number>();
  for (const { paths: fitting } of fits.values()) {
    for (const path of fitting) shares.set(path, Math.max(shares.get(path) ?? 0, 1 / fitting.length));
  }
  return shares;
}
