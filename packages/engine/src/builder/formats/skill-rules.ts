import { posix } from "node:path";
import { unescape as percentDecoded } from "node:querystring";
import { z } from "zod";
import { isProblem, SKILL_FILE, SkillName } from "../../protocol/index.ts";
import { parseYaml } from "../../support/yaml-file.ts";

const MOST_LINES = 500;
const MOST_FRONT_CHARACTERS = 16 * 1024;
const FRONT_MATTER = /^---[ \t]*\n(.*?\n)---[ \t]*(?:\n|$)(.*)$/s;
/** Markdown can be written to be slow to parse, and the links of a longer file go unchecked. */
const MOST_PARSED_CHARACTERS = 60_000;

/** The Agent Skills format, which is stricter than what Proofloop itself loads. */
const FrontMatter = z.strictObject({
  name: SkillName,
  description: z.string().trim().min(1).max(1024),
  license: z.string().optional(),
  compatibility: z.string().min(1).max(500).optional(),
  metadata: z.record(z.string(), z.string()).optional(),
  "allowed-tools": z.string().optional(),
});

function frontMatterFaults(text: string, name: string): string[] {
  const [, front, body = ""] = FRONT_MATTER.exec(text) ?? [];
  if (front === undefined) return [`${SKILL_FILE} must begin with its name and description between two --- lines.`];
  const lines = text.trimEnd().split("\n").length;
  const faults = [
    ...(body.trim() === "" ? [`${SKILL_FILE} has no instructions.`] : []),
    ...(lines > MOST_LINES
      ? [`${SKILL_FILE} has ${lines} lines, and may have ${MOST_LINES}. Move detail into references.`]
      : []),
  ];
  try {
    const options = { mostCharacters: MOST_FRONT_CHARACTERS };
    const given = parseYaml(FrontMatter, front, `The front matter of ${SKILL_FILE}`, options).name;
    return given === name ? faults : [`The name in ${SKILL_FILE} must be ${name}, as its folder's is.`, ...faults];
  } catch (error) {
    if (!isProblem(error)) throw error;
    // The rest is an excerpt, which needs a fixed-width font.
    return [error.message.replace(/:?\n.*/s, "."), ...faults];
  }
}

async function targetsIn(path: string, markdown: string): Promise<Map<string, string>> {
  const [{ fromMarkdown }, { visit }] = await Promise.all([
    import("mdast-util-from-markdown"),
    import("unist-util-visit"),
  ]);
  const targets = new Map<string, string>();
  visit(fromMarkdown(markdown.slice(0, MOST_PARSED_CHARACTERS)), (node) => {
    if (node.type === "inlineCode" && /^references\/[\w./-]+\.md$/.test(node.value))
      targets.set(node.value, node.value);
    if (!("url" in node) || /^([a-z][a-z\d+.-]*:|#|\/\/|$)/i.test(node.url)) return;
    const target = percentDecoded(node.url.replace(/[#?].*/s, ""));
    targets.set(node.url, target.startsWith("/") ? target : posix.join(posix.dirname(path), target));
  });
  return targets;
}

/** `files` holds every path of the skill, each Markdown file with its text. */
export async function skillFaults(name: string, files: ReadonlyMap<string, string | null>): Promise<string[]> {
  const own = files.get(SKILL_FILE);
  if (typeof own !== "string") return [`There is no ${SKILL_FILE}.`];
  const faults = frontMatterFaults(own.replace(/\r\n?/g, "\n"), name);
  const paths = [...files.keys()];
  const exists = (target: string): boolean =>
    paths.some((path) => path === target || path.startsWith(posix.join(target, "/")));
  for (const [path, text] of files) {
    for (const [link, target] of text === null ? [] : await targetsIn(path, text))
      if (!exists(target)) faults.push(`${path} links to ${link}, which is no file of the skill.`);
  }
  return faults;
}
