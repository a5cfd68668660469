import fc from "fast-check";
import { expect, test } from "vitest";
import { PREAMBLE, readClarifications, withQuestion, writeQuestions } from "./clarifications.ts";

const CLEAN = `${PREAMBLE}

## Q1: Which currency?

Rates depend on it.

- [x] Euro (recommended)
- [ ] Dollar

Answer:
Mostly.

Except:
- [ ] ships

## Q1.1: Which days?

Choose any.

- [x] Monday (recommended)
- [x] Friday

Answer:
`;

const read = (text) => {
  const { questions, faults } = readClarifications(text);
  return { questions: questions.map(({ span: _span, ...question }) => question), faults };
};

test("a clean file gives its questions, and is written back as it was", () => {
  const { questions, faults } = read(CLEAN);
  expect(faults).toEqual([]);
  expect(questions[0]).toEqual({
    ...{
      id: "Q1",
      title: "Which currency?",
      why: "Rates depend on it.",
      takesSeveral: false,
      text: "Mostly.\n\nExcept:\n- [ ] ships",
    },
    choices: [
      { text: "Euro", isRecommended: true, isTicked: true },
      { text: "Dollar", isRecommended: false, isTicked: false },
    ],
  });
  expect(`${PREAMBLE}\n\n${writeQuestions(questions)}\n`).toBe(CLEAN);
});

test.for(
  Object.entries({
    "a BOM and CRLF": (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
    "CR alone": (text) => text.replaceAll("\n", "\r"),
    "capital ticks": (text) => text.replaceAll("[x]", "[X]"),
    "untidy boxes": (text) => text.replaceAll("- [x]", "* [ x]").replace("- [ ] Dollar", "  -[]Dollar"),
    "check marks": (text) => text.replaceAll("[x]", "[✔️]"),
    "more blank lines and spaces": (text) => text.replaceAll("\n\n", " \t\n\n\n\n"),
    "other letter case": (text) =>
      text.replaceAll("Answer:", "ANSWER:").replaceAll("## Q", "### q").replace("Choose any.\n\n-", "choose ANY\n\n-"),
    "bold labels": (text) => text.replaceAll("\nAnswer:", "\n**Answer:**"),
    "the answer on the label's line": (text) => text.replace("Answer:\nMostly", "Answer: Mostly"),
    comments: (text) => text.replace("- [ ] Dollar", "<!-- Answer: no\n- [x] Yen -->\n- [ ] Dollar"),
  }),
)("a file saved with %s reads like a clean one", ([, saved]) => {
  expect(read(saved(CLEAN))).toEqual(read(CLEAN));
});

test("words under a choice count as the answer", () => {
  expect(read(CLEAN.replace("- [x] Friday", "- [x] Friday\n  if it is dry")).questions[1].text).toBe("if it is dry");
});

test.for([
  ["[ ] Dollar", "[x] Dollar", "Q1 (Which currency?) takes one choice, and 2 are ticked."],
  ["[ ] Dollar", "[?] Dollar", 'Q1 (Which currency?) has the mark [?] at "Dollar"'],
  ["- [x] Euro", "- x Euro", "Q1 (Which currency?) has a list item with no box at line 12."],
  ["## Q1.1: Which days?", "Which days?", 'Q1 (Which currency?) has 2 "Answer:" lines.'],
  ["## Q1.1", "## Q1", "Q1 is there twice."],
  ["Mostly.", "```", "Q1 has a code fence at line 16 that is never closed."],
])("%s changed to %s is ambiguous, and the message names the question", ([from, to, message]) => {
  expect(read(CLEAN.replace(from, to)).faults.join("\n")).toContain(message);
});

test("any answer from the form reads back as it was typed, but for spaces at a line's end, and changes no other question", () => {
  const pieces = [
    "\n",
    "\n\n",
    " ",
    "a",
    "## Q9: x",
    "Answer: y",
    "```",
    "~~~",
    "<!--",
    "-->",
    "> ",
    ">",
    "- [x] z",
    "\t",
  ];
  const typed = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((some) =>
    some
      .join("")
      .replace(/[ \t]+$/gm, "")
      .trim(),
  );
  fc.assert(
    fc.property(typed, typed, (...texts) => {
      const file = texts.reduce(
        (now, text, place) => withQuestion(now, { ...readClarifications(now).questions[place], text }),
        CLEAN,
      );
      expect(read(file)).toEqual({
        questions: read(CLEAN).questions.map((each, place) => ({ ...each, text: texts[place] })),
        faults: [],
      });
    }),
    { numRuns: 1000 },
  );
});
