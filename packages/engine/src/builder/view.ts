import { isStaleFile, skillSteps } from "../core/skill-build.ts";
import { currentStep, type RunState, required } from "../core/state.ts";
import type { Blobs } from "../ports/workspace.ts";
import { SkillBuild, WORKING_FILES } from "../protocol/index.ts";
import { evidenceSubject, readText } from "./files.ts";
import { readClarifications } from "./formats/clarifications.ts";
import { readEvaluation } from "./formats/evaluation.ts";
import { DECISIONS, readRecords } from "./formats/records.ts";

const NO_QUESTION = 'It has no heading such as "## Q1: …". Put the questions back, or go back to the research.';

export async function buildView(state: RunState, blobs: Blobs): Promise<SkillBuild> {
  const { about, isEvaluated, evidence } = required(state.skill, "skill");
  const read = async (path: string): Promise<string> => (await readText(state, path, blobs)) ?? "";
  const answers = readClarifications(await read(WORKING_FILES.clarifications));
  const decisions = readRecords(DECISIONS, await read(WORKING_FILES.decisions));
  const step = currentStep(state);
  const isConfirming = step !== null && "ask" in step && step.ask === "decisions";
  const isEmptied = step !== null && "ask" in step && answers.questions.length === 0;
  const [path, faults] = isConfirming
    ? [WORKING_FILES.decisions, decisions.faults]
    : [WORKING_FILES.clarifications, isEmptied ? [NO_QUESTION] : answers.faults];
  // Parsing drops what only the engine needs.
  return SkillBuild.parse({
    about,
    steps: skillSteps(state),
    files: [...state.files.values()].map((file) => ({
      path: file.path,
      blob: file.after?.blob,
      isStale: isStaleFile(state, file.path),
    })),
    questions: answers.questions,
    faults: faults.map((fault) => `${path}: ${fault}`),
    evaluation: isEvaluated ? readEvaluation(await read(WORKING_FILES.evaluation), answers.questions).evaluation : null,
    decisions: decisions.records,
    evidence: evidence && { ...evidence, isStale: evidence.subject !== evidenceSubject(state) },
  });
}
