import { z } from "zod";
import { issuesOf } from "../../protocol/index.ts";
import { repeatsIn } from "../../support/repeats.ts";
import { blocksOf, type Line, labelOf, linesOf, proseOf, type Read, withoutComments } from "./lines.ts";

const HEADING = /^ {0,3}##\s+(\S.*)$/s;

const Text = z.string({ error: "is missing" }).min(1, "is empty").max(10_000);

/** One word of a few, in any letter case and with any words after it. */
function oneOf<const Words extends [string, ...string[]]>(...words: Words): z.ZodType<Words[number], string> {
  return Text.transform((text) => /\w+/.exec(text.toLowerCase())?.[0] ?? "").pipe(
    z.enum(words, `must be ${words.join(" or ")}`),
  );
}

/** A file of records: each is a `## heading`, and then a `Label: value` for each field. */
interface RecordFormat<Fields extends z.ZodObject> {
  fields: Fields;
  least: number;
  most: number;
}

export const RESEARCH_PLAN = {
  fields: z.object({ score: oneOf("1", "2", "3", "4", "5"), researched: oneOf("yes", "no"), reason: Text }),
  least: 1,
  most: 30,
};
export const DECISIONS = { fields: z.object({ decision: Text, from: Text }), least: 1, most: 100 };
export const VALIDATION = { fields: z.object({ result: oneOf("pass", "fail"), evidence: Text }), least: 1, most: 150 };
const TESTS = {
  fields: z.object({ prompt: Text, expect: Text, "uses skill": oneOf("yes", "no") }),
  least: 2,
  most: 12,
};
export const COMPANIONS = { fields: z.object({ why: Text }), least: 0, most: 10 };

function valuesIn(body: Line[], labels: string[]): { values: Record<string, string>; repeated: string[] } {
  const fields: { label: string; lines: Line[] }[] = [];
  for (const line of body) {
    const found = labelOf(line);
    if (found && labels.includes(found.label)) fields.push({ label: found.label, lines: [found.rest] });
    else fields.at(-1)?.lines.push(line);
  }
  const values = Object.fromEntries(fields.map(({ label, lines }) => [label, proseOf(lines)]));
  return { values, repeated: repeatsIn(fields.map(({ label }) => label)) };
}

export function readRecords<Fields extends z.ZodObject>(
  { fields, least, most }: RecordFormat<Fields>,
  markdown: string,
): Read<{ records: (z.output<Fields> & { title: string })[] }> {
  const { lines, unclosed } = linesOf(markdown);
  const blocks = blocksOf(withoutComments(lines), HEADING);
  const faults = unclosed === null ? [] : [`The code fence at line ${unclosed} is never closed.`];
  if (blocks.length < least || blocks.length > most)
    faults.push(`It needs ${least} to ${most} entries, each under a "## heading", and has ${blocks.length}.`);
  const records = blocks.slice(0, most).flatMap(({ match: [, title = ""], body }) => {
    const { values, repeated } = valuesIn(body, Object.keys(fields.shape));
    const { data, error } = fields.safeParse(values);
    const issues = [
      ...repeated.map((path) => ({ path, message: "is there twice" })),
      ...(error ? issuesOf(error) : []),
    ];
    faults.push(...issues.map(({ path, message }) => `Under "${title}", the line "${path}:" ${message}.`));
    return data ? [{ ...data, title }] : [];
  });
  return { records, faults };
}

export function readTests(markdown: string): ReturnType<typeof readRecords<typeof TESTS.fields>> {
  const { records, faults } = readRecords(TESTS, markdown);
  const lacking = ["yes", "no"].filter((word) => !records.some((record) => record["uses skill"] === word));
  return {
    records,
    faults: faults.length > 0 ? faults : lacking.map((word) => `It needs a test with "Uses skill: ${word}".`),
  };
}
