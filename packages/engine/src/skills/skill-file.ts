import { innerFields, splitFrontMatter } from "../context/authored/front-matter.ts";
import { Unreadable } from "../context/authored/text.ts";
import { flagOf, proseOf, wordOf } from "../context/authored/values.ts";

const MAX_DESCRIPTION_CHARACTERS = 1024;
/** Wider than the format allows, since published skills have capitals, spaces and a prefix such as `git:`. */
const NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N} ._:/+-]{0,99}$/u;

export interface SkillFile {
  name: string;
  description: string;
  /** As they were typed. Only their words count. */
  keywords: string;
  /** Its author wants it used only when a person asks for it. */
  isByRequest: boolean;
  body: string;
}

/** Throws `Unreadable`. A skill with no name that can be used takes its folder's. */
export function parseSkill(text: string, folderName: string): SkillFile {
  const { fields, body } = splitFrontMatter(text);
  if (!fields) throw new Unreadable(1, "It has no front matter. Begin it with ---, a name, a description and ---.");
  const name = [wordOf(fields.get("name")), folderName].find((each) => NAME.test(each));
  if (!name) throw new Unreadable(fields.get("name")?.line ?? 1, "Give it a name of letters, digits and hyphens.");
  const description = proseOf(fields.get("description"));
  if (description === "") {
    const line = fields.get("description")?.line ?? 1;
    throw new Unreadable(line, "It has no description. Add one that says when to use the skill.");
  }
  const metadata = fields.get("metadata");
  const places = metadata ? [fields, innerFields(metadata)] : [fields];
  return {
    name,
    description: description.slice(0, MAX_DESCRIPTION_CHARACTERS).toWellFormed(),
    keywords: places.flatMap((place) => ["keywords", "tags"].flatMap((key) => place.get(key)?.lines ?? [])).join(" "),
    isByRequest: flagOf(fields.get("disablemodelinvocation")),
    body,
  };
}
