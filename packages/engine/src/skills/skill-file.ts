import { type Field, innerFields, splitFrontMatter } from "../context/authored/front-matter.ts";
import { Unreadable } from "../context/authored/text.ts";
import { flagOf, proseOf, wordOf } from "../context/authored/values.ts";
import { type FileFault, startOf } from "../protocol/index.ts";

const MAX_DESCRIPTION_CHARACTERS = 1024;
/** Wider than the format allows, since published skills have capitals, spaces and a prefix such as `git:`. */
const NAME = /^[\p{L}\p{N}_-][\p{L}\p{M}\p{N} ._:/+-]{0,99}$/u;

export interface SkillFile {
  name: string;
  description: string;
  /** As they were typed. Only their words count. */
  keywords: string;
  /** Its author wants it used only when a person asks for it. */
  isByRequest: boolean;
  body: string;
}

function firstParagraph(body: string): string {
  const prose = body.replace(/\r\n?/g, "\n").replace(/^#.*$/gm, "");
  return (prose.trim().split(/\n\s*\n/)[0] ?? "").replace(/\s+/g, " ");
}

/**
 * Throws `Unreadable`. A skill with no name that can be used takes its folder's. One with no description breaks the
 * format, but other tools load it, so it loads with a `lapse` for the person to hear of.
 */
export function parseSkill(text: string, folderName: string): SkillFile & { lapse: Omit<FileFault, "path"> | null } {
  const { fields: written, body } = splitFrontMatter(text);
  const fields = written ?? new Map<string, Field>();
  const name = [wordOf(fields.get("name")), folderName].find((each) => NAME.test(each));
  if (!name) throw new Unreadable(fields.get("name")?.line ?? 1, "Give it a name of letters, digits and hyphens.");
  const given = proseOf(fields.get("description"));
  const description = given || firstParagraph(body);
  const line = fields.get("description")?.line ?? 1;
  const fix = "Add description: and when to use the skill, between two --- lines at the top.";
  if (description === "") throw new Unreadable(line, `It has no description. ${fix}`);
  const metadata = fields.get("metadata");
  const places = metadata ? [fields, innerFields(metadata)] : [fields];
  return {
    name,
    description: startOf(description, MAX_DESCRIPTION_CHARACTERS),
    keywords: places.flatMap((place) => ["keywords", "tags"].flatMap((key) => place.get(key)?.lines ?? [])).join(" "),
    isByRequest: flagOf(fields.get("disablemodelinvocation")),
    body,
    lapse: given ? null : { line, message: `It has no description, so its first paragraph stands in. ${fix}` },
  };
}
