import { evidenceSummary } from "@proofloop/engine/core";
import type { Question, SkillBuild, SkillTrial } from "@proofloop/engine/protocol";
import { indented, oneLine, section, table } from "../runs/text.ts";
import { printable } from "../terminal.ts";

const ALL = Number.POSITIVE_INFINITY;
const WIDTH = { least: 60, most: 160, usual: 100 };

/** What the evaluation has found of one question. */
export function doubtsOn({ id }: Question, { evaluation }: SkillBuild): string[] {
  const { contradictions = [], gaps = [] } = evaluation ?? {};
  return [
    ...contradictions
      .filter(({ questions }) => questions.includes(id))
      .map(({ questions, reason }) => `Contradiction in ${questions.join(" and ")}: ${reason}`),
    ...gaps.filter(({ question }) => question === id).map(({ reason }) => `Gap in ${id}: ${reason}`),
  ];
}

export function describeDoubts(build: SkillBuild): string[] {
  const doubts = new Set(build.questions.flatMap((question) => doubtsOn(question, build)));
  return section("The last evaluation", indented([...doubts].join("\n"), ALL));
}

export function describeDecisions({ decisions }: SkillBuild): string[] {
  return decisions.flatMap(({ title, decision, from }) =>
    section(oneLine(`${title} (from ${from})`), indented(decision, ALL)),
  );
}

export function describeSteps({ steps }: SkillBuild): string[] {
  return section("Steps", table(steps.map(({ name, status }) => [`    ${oneLine(name)}`, status])));
}

function wrapped(text: string, width: number): string[] {
  const line = new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S{${width}}`, "gu");
  return printable(text)
    .replaceAll("\t", " ")
    .split("\n")
    .flatMap((paragraph) => paragraph.match(line) ?? [""]);
}

function sideBySide(answers: NonNullable<SkillTrial["answers"]>): string[] {
  const columns = Math.min(Math.max(process.stdout.columns || WIDTH.usual, WIDTH.least), WIDTH.most);
  const width = Math.floor((columns - 7) / 2);
  const left = ["Without the skill", ...wrapped(answers.without, width)];
  const right = ["With the skill", ...wrapped(answers.with, width)];
  const rows = Array.from({ length: Math.max(left.length, right.length) }, (_, row) => row);
  return rows.map((row) => `    ${(left[row] ?? "").padEnd(width)} | ${right[row] ?? ""}`.trimEnd());
}

export function describeEvidence({ evidence }: SkillBuild): string[] {
  if (!evidence) return [];
  const trials = evidence.trials.flatMap(({ title, prompt, expect, picked, holds, answers }) =>
    section(oneLine(`${title}: the registry picks ${picked ?? "no skill"}, which is ${holds ? "right" : "WRONG"}`), [
      ...indented(`Prompt: ${prompt}\nExpected: ${expect}`, ALL),
      ...(answers ? ["", ...sideBySide(answers)] : []),
    ]),
  );
  const stale = evidence.isStale ? ["The files have changed since. `--back evidence` tries them as they are."] : [];
  return [...trials, "", printable(evidenceSummary(evidence)), ...stale];
}
