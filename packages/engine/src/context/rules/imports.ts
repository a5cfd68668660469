import { posix } from "node:path";
import type { FileFault } from "../../protocol/index.ts";
import type { Source } from "../authored/source.ts";
import { authoredText, orFault } from "../authored/text.ts";

const MAX_HOPS = 4;
const MAX_IMPORTS = 100;
const MENTION = /(?<=^|[\s(*_])@((?:[^\s\\]|\\ )+)/g;

export interface RuleText {
  path: string;
  text: string;
}

function withoutCode(markdown: string): string {
  let fence: string | null = null;
  const prose = markdown.split(/\r\n?|\n/).filter((line) => {
    const [, marks, rest = ""] = /^[\s>]*(?:[-*] +|\d+\. +)?(`{3,}(?!.*`)|~{3,})(.*)/.exec(line) ?? [];
    const wasInside = fence !== null;
    if (fence === null) fence = marks ?? null;
    else if (marks?.startsWith(fence) && rest.trim() === "") fence = null;
    return !wasInside && fence === null;
  });
  return prose.join("\n").replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|<!--[\s\S]*?(-->|$)/g, " ");
}

/** The files that a text mentions as `@path`. Any other `@word` is only text. */
async function mentionedFiles(source: Source, { path, text }: RuleText): Promise<string[]> {
  const folders = new Set([path, (await source.realPath(path)) ?? path].map((each) => posix.dirname(each)));
  const found: string[] = [];
  for (const [, typed = ""] of withoutCode(text).matchAll(MENTION)) {
    if (/^[/~]/.test(typed) || typed.length > 4096) continue;
    const name = typed.replaceAll("\\ ", " ");
    const names = new Set([name, name.replace(/#.*|[.,;:!?)*_]{1,8}$/, "")]);
    for (const candidate of [...folders].flatMap((folder) => [...names].map((each) => posix.join(folder, each)))) {
      const real = await source.realPath(candidate);
      if (real === null || (await source.list(real))) continue;
      found.push(real);
      break;
    }
  }
  return found;
}

/** A file followed by those that it imports. One that holds nothing but imports is left out. */
export async function withImports(source: Source, first: RuleText, faults: FileFault[]): Promise<RuleText[]> {
  const seen = new Set([await source.realPath(first.path)]);
  const queue = [{ ...first, hops: 0 }];
  const kept: RuleText[] = [];
  for (const { hops, ...file } of queue) {
    const paths = hops < MAX_HOPS ? await mentionedFiles(source, file) : [];
    if (paths.length !== file.text.trim().split(/\s+/).length) kept.push(file);
    for (const path of paths) {
      if (seen.has(path)) continue;
      if (seen.size > MAX_IMPORTS) {
        faults.push({ path: file.path, line: null, message: `Only ${MAX_IMPORTS} imports are read. Import fewer.` });
        break;
      }
      seen.add(path);
      const text = await orFault(path, faults, async () => authoredText(await source.read(path)));
      if (text !== null) queue.push({ path, text, hops: hops + 1 });
    }
  }
  return kept;
}
