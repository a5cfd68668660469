import { MAX_ANSWER_CHARACTERS, type Question } from "../../protocol/index.ts";
import { repeatsIn } from "../../support/repeats.ts";
import { blocksOf, type Line, labelOf, linesOf, proseOf, type Read, withoutComments } from "./lines.ts";

const HEADING = /^ {0,3}#{1,6}\s*[*_]{0,2}(Q\d{1,3}(?:\.\d{1,2}){0,3})\b[*_]{0,2}[\s:.)–—-]*(.*)$/is;
const CHOICE = /^\s*(?:[-*+]|\d+[.)])?\s*\[([^\]]{0,5})\](?!\()\s*(.*)$/s;
const LIST_ITEM = /^\s*[-*+]\s/;
const TICK = /^[x✓✔]$/i;
const RECOMMENDED = /[*_]{0,2}\(recommended\)[*_]{0,2}/i;
const SEVERAL = /^[*_]{0,2}choose any[.:]?[*_]{0,2}$/i;
const MOST_QUESTIONS = 100;

export const PREAMBLE = `# Clarifications

<!--
To choose, put an x in the box: [x]. Choose one, unless the question says "Choose any."
To explain, or to answer in your own words, write after "Answer:", on as many lines as you like.
-->`;

/** With its lines in the file, from its heading to its last word. */
type Placed = Question & { span: [first: number, last: number] };

function choiceOf({ text, isCode }: Line): (Question["choices"][number] & { mark: string }) | null {
  const [, marks, words] = (!isCode && CHOICE.exec(text)) || [];
  if (marks === undefined || words === undefined) return null;
  const mark = marks.replace("\uFE0F", "").trim();
  return {
    mark,
    text: words.replace(RECOMMENDED, "").trim(),
    isRecommended: RECOMMENDED.test(words),
    isTicked: TICK.test(mark),
  };
}

/** An answer that would read as part of the form is written as a quotation. */
function unquoted(text: string): string {
  return text.split("\n").every((line) => line.startsWith(">")) ? text.replace(/^> ?/gm, "") : text;
}

function readQuestion(id: string, title: string, body: Line[]): Read<Question> {
  const labels = body.flatMap((line, place) => (labelOf(line)?.label === "answer" ? place : []));
  const form = body.slice(0, labels[0]);
  const answer = body.slice(form.length).map((line, place) => (place === 0 && labelOf(line)?.rest) || line);
  const firstChoice = form.findIndex((line) => choiceOf(line));
  const lead = firstChoice < 0 ? form : form.slice(0, firstChoice);
  const saysSeveral = ({ text }: Line): boolean => SEVERAL.test(text.trim());
  const marked = form.flatMap((line) => choiceOf(line) ?? []);
  // People also write under their choice, and not after the label.
  const loose = form.slice(lead.length).filter((line) => !choiceOf(line) && !saysSeveral(line));
  const question = {
    ...{ id, title, why: proseOf(lead.filter((line) => !saysSeveral(line))), takesSeveral: form.some(saysSeveral) },
    choices: marked.map(({ mark: _mark, ...choice }) => choice),
    text: [proseOf(loose), unquoted(proseOf(answer))].filter(Boolean).join("\n\n"),
  };
  const ticked = marked.filter(({ isTicked }) => isTicked);
  const odd = marked.find(({ mark, isTicked }) => mark !== "" && !isTicked);
  const boxless = form.find((line) => !line.isCode && LIST_ITEM.test(line.text) && !choiceOf(line));
  const faults = [
    ticked.length > 1 &&
      !question.takesSeveral &&
      `takes one choice, and ${ticked.length} are ticked. Untick all but one, and say the rest after "Answer:".`,
    odd && `has the mark [${odd.mark}] at "${odd.text}", which is unclear. Write [x] to choose it, or [ ] not to.`,
    boxless &&
      `has a list item with no box at line ${boxless.number}. Begin a choice with "- [ ]" or "- [x]", and write anything else after "Answer:".`,
    labels.length > 1 &&
      `has ${labels.length} "Answer:" lines. Keep one, or put back the heading of the question that the other belongs to.`,
    question.text.length > MAX_ANSWER_CHARACTERS &&
      `has an answer of over ${MAX_ANSWER_CHARACTERS} characters. Shorten it.`,
  ];
  return { ...question, faults: faults.flatMap((fault) => (fault ? `${id} (${title}) ${fault}` : [])) };
}

export function readClarifications(markdown: string): Read<{ questions: Placed[] }> {
  const { lines, unclosed } = linesOf(markdown);
  const blocks = blocksOf(withoutComments(lines), HEADING);
  const read = blocks.slice(0, MOST_QUESTIONS).map(({ match: [, id = "", title = ""], head, body }) => {
    const last = body.findLast(({ text }) => text.trim() !== "") ?? head;
    const { faults, ...question } = readQuestion(id.toUpperCase(), title.replace(/^\*+ *|(?<!\*)\*+$/g, ""), body);
    return { question: { ...question, span: [head.number, last.number] } satisfies Placed, faults };
  });
  const questions = read.map(({ question }) => question);
  const faults = [
    ...read.flatMap((each) => each.faults),
    ...repeatsIn(questions.map(({ id }) => id)).map(
      (id) => `${id} is there twice. Remove one, or give it another number.`,
    ),
    ...(unclosed === null
      ? []
      : [`${questions.at(-1)?.id ?? "The file"} has a code fence at line ${unclosed} that is never closed. Close it.`]),
    ...(blocks.length > MOST_QUESTIONS ? [`There are over ${MOST_QUESTIONS} questions. Remove some.`] : []),
  ];
  return { questions, faults };
}

function writeQuestion({ id, title, why, takesSeveral, choices, text }: Question): string {
  const boxes = choices.map(
    (choice) => `- [${choice.isTicked ? "x" : " "}] ${choice.text}${choice.isRecommended ? " (recommended)" : ""}`,
  );
  const form = [`## ${id}: ${title}`, why, takesSeveral ? "Choose any." : "", boxes.join("\n")]
    .filter(Boolean)
    .join("\n\n");
  const plain = `${form}\n\nAnswer:${text === "" ? "" : text.includes("\n") ? "\n" : " "}${text}`;
  const { questions, faults } = readClarifications(plain);
  const readsBack =
    faults.length === 0 && questions.length === 1 && questions[0]?.text === text && !text.includes("<!--");
  return readsBack || text === "" ? plain : `${form}\n\nAnswer:\n${text.replace(/^|(?<=\n)/g, "> ")}`;
}

export function writeQuestions(questions: Question[]): string {
  return questions.map(writeQuestion).join("\n\n");
}

/** The file with one question written anew. Every other line stays as it is. */
export function withQuestion(markdown: string, { span: [first, last], ...question }: Placed): string {
  const lines = linesOf(markdown).lines.map(({ text }) => text);
  return [...lines.slice(0, first - 1), writeQuestion(question), ...lines.slice(last)].join("\n");
}
