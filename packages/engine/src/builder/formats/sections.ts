import { fitsPattern } from "../../core/skill-build.ts";
import { SkillPath } from "../../protocol/index.ts";
import { repeatsIn } from "../../support/repeats.ts";
import { blocksOf, type Line, linesOf, type Read } from "./lines.ts";

const MARK = /^ {0,3}=== *([^=\s][^=]{0,200}?) *===$/;
const MOST_SECTIONS = 30;

/** Models like to put a whole file in a fence. */
function textOf(body: Line[]): string {
  const text = body
    .map((line) => line.text)
    .join("\n")
    .trim();
  const [, marks, inner = ""] = /^(`{3,})(?:json|markdown|md)\n(.*)\n\1$/s.exec(text) ?? [];
  return marks && linesOf(inner).unclosed === null ? inner : text;
}

/** The text of each `=== NAME ===` block, by its name. Of `expected`, one that ends in `*` may come any number of times. */
export function readSections(result: string, expected: string[]): Read<{ sections: Map<string, string> }> {
  const { lines, unclosed } = linesOf(result);
  const required = expected.filter((name) => !name.endsWith("*"));
  const found = blocksOf(lines, MARK).map(({ match: [, typed = ""], body }) => ({
    name: required.find((name) => name.toLowerCase() === typed.toLowerCase()) ?? typed,
    text: textOf(body),
  }));
  const names = found.map(({ name }) => name);
  const isExpected = (name: string): boolean =>
    required.includes(name) || (expected.some((each) => fitsPattern(name, each)) && SkillPath.safeParse(name).success);
  const isFenced = (name: string): boolean => lines.some(({ text }) => MARK.exec(text.trimEnd())?.[1] === name);
  const faults = [
    ...(unclosed === null ? [] : [`The code fence at line ${unclosed} is never closed.`]),
    ...required
      .filter((name) => !names.includes(name))
      .map(
        (name) =>
          `The section === ${name} === is missing${isFenced(name) ? ": inside a code fence, that line is content" : ""}.`,
      ),
    ...repeatsIn(names.map((name) => name.toUpperCase())).map((name) => `The section === ${name} === is there twice.`),
    ...names
      .filter((name) => !isExpected(name))
      .map(
        (name) =>
          `=== ${name} === is none of the sections: ${expected.join(", ")}. If it is content, put it in a code fence.`,
      ),
    ...(found.length > MOST_SECTIONS ? [`There may be ${MOST_SECTIONS} sections.`] : []),
  ];
  return { sections: new Map(found.map(({ name, text }) => [name, text])), faults };
}
