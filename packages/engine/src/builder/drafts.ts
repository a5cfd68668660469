import { isAnswered, type Question, WORKING_FILES } from "../protocol/index.ts";
import { PREAMBLE, readClarifications, writeQuestions } from "./formats/clarifications.ts";
import { readEvaluation } from "./formats/evaluation.ts";
import type { Read } from "./formats/lines.ts";
import { COMPANIONS, DECISIONS, RESEARCH_PLAN, readRecords, readTests, VALIDATION } from "./formats/records.ts";

const MOST_NEW_QUESTIONS = 20;

/** What one section becomes, once it has been checked against its file's format. */
export type Draft = Read<{ text: string; summary?: string; outcome?: "unready" | "settled" }>;

interface Section {
  text: string;
  /** The file as it is, where the section is added to its end. */
  after: string | null;
  /** The questions that have been asked so far. */
  asked: Question[];
}

function newQuestionFaults(question: Question): string[] {
  const { id, title, choices, takesSeveral } = question;
  const recommended = choices.filter(({ isRecommended }) => isRecommended).length;
  return [
    title === "" && `${id} has no question in its heading.`,
    (choices.length < 2 || choices.length > 10) && `${id} needs 2 to 10 choices.`,
    (recommended === 0 || (recommended > 1 && !takesSeveral)) && `${id} needs one choice marked (recommended).`,
    isAnswered(question) && `${id} is the person's to answer. Tick nothing, and write nothing under its choices.`,
  ].filter((fault) => fault !== false);
}

/** A question that is asked again in the same words keeps its answer. */
function withEarlierAnswer(question: Question, asked: Question[]): Question {
  const wordsOf = ({ title, choices }: Question): string => JSON.stringify([title, choices.map(({ text }) => text)]);
  const earlier = asked.find((each) => wordsOf(each) === wordsOf(question));
  return earlier ? { ...earlier, id: question.id } : question;
}

function draftQuestions({ text, after, asked }: Section): Draft {
  const { questions, faults } = readClarifications(text);
  const isNone = after !== null && /^(none\.?)?$/i.test(text);
  if (isNone) return { text: after, faults, outcome: "settled", summary: "There are no more questions." };
  faults.push(...questions.flatMap(newQuestionFaults));
  if (questions.length === 0 || questions.length > MOST_NEW_QUESTIONS)
    faults.push(`It needs 1 to ${MOST_NEW_QUESTIONS} questions, each under a heading such as "## Q1: …".`);
  const summary = questions.map(({ id, title }) => `- ${id}: ${title}`).join("\n");
  if (after === null)
    return {
      text: `${PREAMBLE}\n\n${writeQuestions(questions.map((each) => withEarlierAnswer(each, asked)))}`,
      faults,
      summary,
    };
  const whole = `${after.trimEnd()}\n\n${writeQuestions(questions)}`;
  // The person's part is only ever added to, which is how every answer is kept. Its own faults are not the agent's.
  const own = new Set(readClarifications(after).faults);
  return {
    text: whole,
    faults: [...faults, ...readClarifications(whole).faults.filter((fault) => !own.has(fault))],
    summary,
  };
}

function draftEvaluation({ text, asked }: Section): Draft {
  const { evaluation, faults } = readEvaluation(text, asked);
  const outcome = evaluation?.ready ? undefined : "unready";
  return { text: JSON.stringify(evaluation, null, 2), faults, summary: evaluation?.summary, outcome };
}

function draftDecisions({ text, asked }: Section): Draft {
  const { records, faults } = readRecords(DECISIONS, text);
  const cited = records.flatMap(({ from }) => from.toUpperCase().match(/\bQ\d+(\.\d+)*/g) ?? []);
  const unknown = cited.filter((id) => !asked.some((question) => question.id === id));
  const summary = records.map(({ title, decision }) => `- ${title}: ${decision}`).join("\n");
  return { text, faults: [...faults, ...unknown.map((id) => `There is no question ${id}.`)], summary };
}

const DRAFTERS = new Map<string, (section: Section) => Pick<Draft, "faults"> & Partial<Draft>>([
  [WORKING_FILES.clarifications, draftQuestions],
  [WORKING_FILES.evaluation, draftEvaluation],
  [WORKING_FILES.decisions, draftDecisions],
  [WORKING_FILES.plan, ({ text }) => readRecords(RESEARCH_PLAN, text)],
  [WORKING_FILES.validation, ({ text }) => readRecords(VALIDATION, text)],
  [WORKING_FILES.tests, ({ text }) => readTests(text)],
  [WORKING_FILES.companions, ({ text }) => readRecords(COMPANIONS, text)],
]);

export function draftOf(path: string, section: Section): Draft {
  const text = section.after === null ? section.text : `${section.after.trimEnd()}\n\n${section.text}`;
  return { text, faults: [], ...DRAFTERS.get(path)?.(section) };
}
