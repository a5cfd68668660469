import { askAsides } from "../builder/asides.ts";
import { inputsOf } from "../builder/brief.ts";
import { evidenceSubject, readSkill, readText } from "../builder/files.ts";
import { readTests } from "../builder/formats/records.ts";
import { skillFaults } from "../builder/formats/skill-rules.ts";
import { required } from "../core/state.ts";
import { libraryOf } from "../library/source.ts";
import type { Blobs } from "../ports/workspace.ts";
import { SKILL_FILE, type SkillTrial, WORKING_FILES } from "../protocol/index.ts";
import type { EffectContext } from "../runtime/effect-context.ts";
import { pickSkill } from "../skills/rank.ts";
import { loadSkills } from "../skills/registry.ts";
import { parseSkill } from "../skills/skill-file.ts";

type Tests = ReturnType<typeof readTests>["records"];

/** It comes last among the skills that it would stand beside, so that a tie is not counted as its own. */
async function picksFor({ state, parts }: EffectContext, tests: Tests, text: string): Promise<(string | null)[]> {
  const own = parseSkill(text, required(state.skill, "skill").about.name);
  const { skills } = await loadSkills(parts.home, null, await libraryOf(parts.store.library, state.owner));
  const registry = [...skills.filter(({ name }) => name.toLowerCase() !== own.name), own];
  return tests.map(({ prompt }) => pickSkill(registry, prompt)?.name ?? null);
}

async function answersTo(
  context: EffectContext,
  tests: Tests,
  blobs: Blobs,
): Promise<Map<Tests[number], SkillTrial["answers"]>> {
  const { state, parts } = context;
  const files = await inputsOf(state, { [SKILL_FILE]: SKILL_FILE, references: "references/*" }, blobs);
  const systems = { without: parts.note("trial", { files: [] }), with: parts.note("trial", { files }) };
  const asides = tests.flatMap(({ title, prompt }) =>
    Object.entries(systems).map(([way, system]) => ({ name: `${title}, ${way} the skill`, system, prompt })),
  );
  const texts = await askAsides(context, asides, state.model);
  return new Map(
    tests.map((test, place) => [test, { without: texts[2 * place] ?? "", with: texts[2 * place + 1] ?? "" }]),
  );
}

async function trialsOf(context: EffectContext, tests: Tests, blobs: Blobs): Promise<SkillTrial[]> {
  const { state } = context;
  const picks = await picksFor(context, tests, (await readText(state, SKILL_FILE, blobs)) ?? "");
  const answers = await answersTo(
    context,
    tests.filter((test) => test["uses skill"] === "yes"),
    blobs,
  );
  return tests.map((test, place) => {
    const [usesSkill, picked = null] = [test["uses skill"] === "yes", picks[place]];
    const holds = usesSkill === (picked === state.skill?.about.name);
    return {
      title: test.title,
      prompt: test.prompt,
      expect: test.expect,
      usesSkill,
      picked,
      holds,
      answers: answers.get(test) ?? null,
    };
  });
}

/** The engine's own evidence on a skill: the format's rules, the registry's picks, and each prompt with and without it. */
export async function trySkillAction(context: EffectContext): Promise<void> {
  const { state, resources, record } = context;
  const { blobs } = await resources.project(state);
  const tests = readTests((await readText(state, WORKING_FILES.tests, blobs)) ?? "");
  const faults = [
    ...(await skillFaults(required(state.skill, "skill").about.name, await readSkill(state, blobs))),
    ...tests.faults.map((fault) => `In ${WORKING_FILES.tests}: ${fault}`),
  ];
  const trials = faults.length > 0 ? [] : await trialsOf(context, tests.records, blobs);
  const passed = faults.length === 0 && trials.every(({ holds }) => holds);
  // A person who has their own edit tried wants the result, and no agent to write over it.
  const outcome = passed ? "passed" : state.visit?.from?.outcome === "done" ? "failed" : "failed_by_hand";
  await record.commit(
    { type: "skill_tried", evidence: { subject: evidenceSubject(state), passed, faults, trials } },
    { type: "action_ended", outcome },
  );
}
