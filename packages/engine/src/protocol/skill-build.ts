import { z } from "zod";
import { BlobId } from "./blob-id.ts";
import { SkillAbout } from "./skill-about.ts";

export const MAX_ANSWER_CHARACTERS = 10_000;

export const Question = z.object({
  id: z.string().describe("Such as Q2, or Q2.1 for a refinement of it."),
  title: z.string(),
  why: z.string(),
  takesSeveral: z.boolean(),
  choices: z.array(z.object({ text: z.string(), isRecommended: z.boolean(), isTicked: z.boolean() })),
  text: z.string().describe("The answer in the person's own words, beside or in place of a choice."),
});
export type Question = z.infer<typeof Question>;

export function isAnswered({ choices, text }: Question): boolean {
  return text !== "" || choices.some(({ isTicked }) => isTicked);
}

const QuestionId = z.string().trim().toUpperCase().max(20);
const Reason = z.string().trim().min(1).max(2000);

export const Evaluation = z.object({
  ready: z.boolean(),
  summary: Reason,
  gaps: z.array(z.object({ question: QuestionId, reason: Reason })).max(100),
  contradictions: z.array(z.object({ questions: z.array(QuestionId).min(1).max(10), reason: Reason })).max(100),
});
export type Evaluation = z.infer<typeof Evaluation>;

const SkillTrial = z.object({
  title: z.string(),
  prompt: z.string(),
  expect: z.string(),
  usesSkill: z.boolean().describe("False for a prompt that has nothing to do with the skill."),
  picked: z.string().nullable().describe("The skill that the registry picks for it, if any."),
  holds: z.boolean().describe("Whether that is as it should be."),
  answers: z.object({ without: z.string(), with: z.string() }).nullable(),
});
export type SkillTrial = z.infer<typeof SkillTrial>;

/** What the engine itself has found of a skill. */
export const SkillEvidence = z.object({
  subject: z.string().describe("Names the very files that were tried."),
  passed: z.boolean(),
  faults: z.array(z.string()).describe("Against the rules of the format."),
  trials: z.array(SkillTrial),
});
export type SkillEvidence = z.infer<typeof SkillEvidence>;

/** One model call beside an agent's conversation, with no tools. */
export const Aside = z.object({ name: z.string(), system: z.string(), prompt: z.string() });
export type Aside = z.infer<typeof Aside>;

export const SkillBuild = z.object({
  about: SkillAbout.required({ name: true }),
  steps: z.array(
    z.object({
      name: z.string(),
      label: z.string(),
      status: z.enum(["done", "current", "stale", "pending"]).describe("A stale one was done before you went back."),
    }),
  ),
  files: z.array(z.object({ path: z.string(), blob: BlobId, isStale: z.boolean() })),
  questions: z.array(Question),
  faults: z.array(z.string()).describe("What keeps the answers or the decisions from being read."),
  evaluation: Evaluation.nullable().describe("The latest, if it is of these questions."),
  decisions: z.array(z.object({ title: z.string(), decision: z.string(), from: z.string() })),
  evidence: SkillEvidence.extend({ isStale: z.boolean() }).nullable(),
});
export type SkillBuild = z.infer<typeof SkillBuild>;

export const AnswerForm = z.object({
  question: QuestionId,
  title: z.string().max(2000).optional().describe("Has the answer refused if the question is another by now."),
  ticked: z.array(z.number().int().min(0)).max(20).default([]).describe("Places among its choices, from 0."),
  text: z.string().max(MAX_ANSWER_CHARACTERS).default(""),
});
export type AnswerForm = z.infer<typeof AnswerForm>;

export const StepChoice = z.object({ step: z.string().max(64) });

export const LogLines = z.object({
  lines: z.array(z.object({ file: z.string().regex(/^logs\/[\w-]+\.jsonl$/), seq: z.number(), line: z.string() })),
});
export type LogLine = z.infer<typeof LogLines>["lines"][number];
