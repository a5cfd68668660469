import { posix } from "node:path";
import { type FileFault, startOf } from "../../protocol/index.ts";
import { splitFrontMatter } from "../authored/front-matter.ts";
import { filesBelow, type Source } from "../authored/source.ts";
import { authoredText, orFault } from "../authored/text.ts";
import { flagOf, proseOf } from "../authored/values.ts";
import { type Matcher, matcherOf } from "./globs.ts";
import { type RuleText, withImports } from "./imports.ts";

const MAX_RULE_FILES = 500;
const MAX_DESCRIPTION_CHARACTERS = 300;

/** What one folder of the repository lays down for all that is below it. */
export interface FolderRules {
  /** `matches` is null for a rule that holds for the whole folder. */
  rules: (RuleText & { matches: Matcher | null })[];
  onRequest: { path: string; description: string }[];
  faults: FileFault[];
}

type Reader = (file: RuleText, source: Source, into: FolderRules) => Promise<void>;

const readPlain: Reader = async (file, _, into) => void into.rules.push({ ...file, matches: null });

const readWithImports: Reader = async (file, source, into) => {
  for (const each of await withImports(source, file, into.faults)) into.rules.push({ ...each, matches: null });
};

const readClaudeRule: Reader = async ({ path, text }, source, into) => {
  const { fields, body } = splitFrontMatter(text);
  // Rules that were moved over from Cursor keep its key.
  const matches =
    matcherOf(fields?.get("paths"), "root") ??
    (flagOf(fields?.get("alwaysapply")) ? null : matcherOf(fields?.get("globs"), "anywhere"));
  for (const each of await withImports(source, { path, text: body }, into.faults))
    into.rules.push({ ...each, matches });
};

const readCursorRule: Reader = async ({ path, text }, _, into) => {
  const { fields, body } = splitFrontMatter(text);
  if (flagOf(fields?.get("alwaysapply"))) return void into.rules.push({ path, text: body, matches: null });
  const matches = matcherOf(fields?.get("globs"), "anywhere");
  if (matches) return void into.rules.push({ path, text: body, matches });
  const description = startOf(proseOf(fields?.get("description")), MAX_DESCRIPTION_CHARACTERS);
  if (description) into.onRequest.push({ path, description });
};

async function ruleFiles(source: Source, folder: string): Promise<[path: string, read: Reader][]> {
  const named = async (within: string, name: string): Promise<string[]> =>
    ((await source.list(within)) ?? [])
      // Below the root, a name in lower case is an ordinary page, such as docs/agents.md.
      .filter((each) => each.toLowerCase() === name && (folder === "" || /^[A-Z]/.test(each)))
      .map((each) => posix.join(within, each));
  const below = async (within: string, ending: string): Promise<string[]> =>
    (await filesBelow(source, posix.join(folder, within))).filter((path) => path.toLowerCase().endsWith(ending));
  const kinds: [string[], Reader][] = [
    [await named(folder, "agents.md"), readPlain],
    [await named(folder, "claude.md"), readWithImports],
    [await named(posix.join(folder, ".claude"), "claude.md"), readWithImports],
    [await below(".claude/rules", ".md"), readClaudeRule],
    [await below(".cursor/rules", ".mdc"), readCursorRule],
  ];
  return kinds.flatMap(([paths, read]) => paths.map((path): [string, Reader] => [path, read]));
}

/** The root is "". */
export async function readFolderRules(source: Source, folder: string): Promise<FolderRules> {
  const found: FolderRules = { rules: [], onRequest: [], faults: [] };
  const files = await ruleFiles(source, folder);
  for (const [path, read] of files.slice(0, MAX_RULE_FILES)) {
    await orFault(path, found.faults, async () =>
      read({ path, text: authoredText(await source.read(path)) }, source, found),
    );
  }
  const [unread] = files[MAX_RULE_FILES] ?? [];
  if (unread) {
    const message = `A folder may have ${MAX_RULE_FILES} rule files, so this one and those after it are not read. Merge some.`;
    found.faults.push({ path: unread, line: null, message });
  }
  return found;
}
