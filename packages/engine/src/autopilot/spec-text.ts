import { linesOf } from "../builder/formats/lines.ts";

const HEADING = /^ {0,3}(#{1,6})[ \t]+(.*)$/;
/** A list item that begins with its id, as in `- R1: …` or `1. **R2** …`. */
const REQUIREMENT = /^ {0,3}(?:[-*+]|\d+[.)])[ \t]+[*_`]{0,2}(R\d{1,3})\b/i;
const CHECKBOX = /^\s*(?:[-*+]|\d+[.)])[ \t]+\[[ xX]\][ \t]+\S/;
const LIST_ITEM = /^(?:[-*+]|\d+[.)])[ \t]+\S/;

export interface SpecText {
  /** The lines under each heading that has any, its subsections' too, by the heading in lower case. */
  sections: Map<string, string[]>;
  /** The text of each requirement, by its id. */
  requirements: Map<string, string>;
  /** Items of that list which no item could be linked to, for want of an id of their own. */
  unnumbered: number;
  checkboxes: number;
}

function sectionsOf(markdown: string): SpecText["sections"] {
  const sections = new Map<string, string[]>();
  let open: { depth: number; name: string }[] = [];
  for (const { text: line, isCode } of linesOf(markdown).lines) {
    if (isCode || line.trim() === "") continue;
    const [, marks, words] = HEADING.exec(line) ?? [];
    if (marks === undefined || words === undefined) {
      for (const name of new Set(open.map((section) => section.name))) {
        const lines = sections.get(name) ?? [];
        sections.set(name, lines);
        lines.push(line);
      }
      continue;
    }
    const name = words
      .replace(/^[\d.) ]+|[*_:#]/g, "")
      .trim()
      .toLowerCase();
    open = [...open.filter(({ depth }) => depth < marks.length), { depth: marks.length, name }];
  }
  return sections;
}

export function readSpec(markdown: string): SpecText {
  const sections = sectionsOf(markdown);
  const requirements = new Map<string, string>();
  let [current, unnumbered] = ["", 0];
  for (const line of sections.get("requirements") ?? []) {
    const id = REQUIREMENT.exec(line)?.[1]?.toUpperCase();
    if (id && !requirements.has(id)) current = id;
    else if (id || LIST_ITEM.test(line)) unnumbered++;
    if (current) requirements.set(current, `${requirements.get(current) ?? ""}\n${line}`.trim());
  }
  const checkboxes = (sections.get("acceptance criteria") ?? []).filter((line) => CHECKBOX.test(line)).length;
  return { sections, requirements, unnumbered, checkboxes };
}
