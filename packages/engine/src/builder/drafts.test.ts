import { expect, test } from "vitest";
import { WORKING_FILES } from "../protocol/index.ts";
import { draftOf } from "./drafts.ts";
import { readClarifications } from "./formats/clarifications.ts";
import { skillFaults } from "./formats/skill-rules.ts";

const QUESTION = "## Q1: Why?\n- [ ] A (recommended)\n- [ ] B";
const ANSWERED = `${QUESTION.replace("[ ] B", "[X] B")}\n\n\nanswer:  mine`;
const asked = readClarifications(ANSWERED).questions;
const evaluation = (fields) =>
  JSON.stringify({ ready: false, summary: "So.", gaps: [], contradictions: [], ...fields });

test.for([
  ["clarifications", QUESTION.replace(" (recommended)", ""), "Q1 needs one choice marked"],
  ["clarifications", ANSWERED, "Q1 is the person's to answer"],
  ["clarifications", "Nothing to ask.", "It needs 1 to 20 questions"],
  ["evaluation", "{", "not JSON"],
  ["evaluation", evaluation({ gaps: [{ question: "Q7", reason: "Vague." }] }), "There is no question Q7."],
  [
    "evaluation",
    evaluation({ ready: true, contradictions: [{ questions: ["q1"], reason: "Clash." }] }),
    "are not ready",
  ],
  ["evaluation", evaluation({}), "Name the gaps"],
  ["decisions", "## D1: A\nDecision: B\nFrom: Q1.4", "There is no question Q1.4."],
  ["decisions", "## D1: A\nFrom: Q1", 'Under "D1: A", the line "decision:" is missing.'],
  ["plan", "## Law\nScore: 9\nResearched: Yes.\nReason: So.", '"score:" must be 1 or'],
  ["tests", "## T1\nPrompt: a\nExpect: b\nUses skill: yes\n".repeat(2), 'needs a test with "Uses skill: no"'],
])("%s is held to its format: %j", ([file, text, fault]) => {
  expect(draftOf(WORKING_FILES[file], { text, after: null, asked }).faults).toEqual([expect.stringContaining(fault)]);
});

test("refinements are only ever added to the person's file, and can't take a question's number", () => {
  const refine = (text) => draftOf(WORKING_FILES.clarifications, { text, after: ANSWERED, asked });
  expect(refine(QUESTION.replace("Q1", "Q1.1"))).toMatchObject({
    faults: [],
    text: expect.stringContaining(`${ANSWERED}\n\n## Q1.1`),
  });
  expect(refine(QUESTION).faults).toEqual([expect.stringContaining("Q1 is there twice")]);
});

const SKILL =
  "---\nname: tides\ndescription: Use at sea.\n---\nSee [a](./references/a%20b.md#top), [w](https://example.test) and `[x](y)`.\n";

test.for([
  ["", "", null],
  ["name: tides", "name: Tides", "lowercase"],
  ["name: tides", "name: waves", "must be tides"],
  ["Use at sea.", "Use when: at sea", "not valid YAML"],
  ["Use at sea.", "x".repeat(1025), "description"],
  ["description", "version: 2\ndescription", "version"],
  ["See", "\n".repeat(500), "may have 500"],
  ["See", "[b]: ../b.md\n\n", "links to ../b.md"],
  ["See", "Read `references/gone.md`.", "links to references/gone.md"],
])("a skill is held to the format's rules: %j to %j", async ([from, to, fault]) => {
  const files = new Map([
    ["SKILL.md", SKILL.replace(from, to)],
    ["references/a b.md", "[Back](../SKILL.md)"],
  ]);
  expect(await skillFaults("tides", files)).toEqual(fault ? [expect.stringContaining(fault)] : []);
});
