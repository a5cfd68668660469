import { fitsPattern } from "../core/skill-build.ts";
import { currentAgent, type RunState, required } from "../core/state.ts";
import type { ToolContext, ToolOutcome } from "../ports/tools.ts";
import type { Blobs } from "../ports/workspace.ts";
import { isWorkingFile, SKILL_FILE, WORKING_FILES } from "../protocol/index.ts";
import { failure, success } from "../tools/results.ts";
import { collidesWith } from "../workspace/index.ts";
import { type Draft, draftOf } from "./drafts.ts";
import { readSkill, readText, writeEvents } from "./files.ts";
import { readClarifications } from "./formats/clarifications.ts";
import { readSections } from "./formats/sections.ts";
import { skillFaults } from "./formats/skill-rules.ts";

const FAULTS_SHOWN = 20;

type Texts = Map<string, string | null>;

async function draftsOf(state: RunState, sections: Map<string, string>, blobs: Blobs): Promise<Map<string, Draft>> {
  const { writes = {}, appends = {} } = currentAgent(state);
  const asked = readClarifications((await readText(state, WORKING_FILES.clarifications, blobs)) ?? "").questions;
  const drafts = new Map<string, Draft>();
  for (const [name, text] of sections) {
    const path = writes[name] ?? appends[name] ?? name;
    const after = name in appends ? ((await readText(state, path, blobs)) ?? "") : null;
    const draft = draftOf(path, { text, after, asked });
    drafts.set(path, { ...draft, faults: draft.faults.map((fault) => `In ${name}: ${fault}`) });
  }
  return drafts;
}

/** The skill as it would then be is held to the format. An older reference that it no longer names is removed. */
async function judgeSkill(state: RunState, texts: Texts, blobs: Blobs): Promise<string[]> {
  const patterns = Object.values(currentAgent(state).writes ?? {});
  const skill = new Map([...(await readSkill(state, blobs)), ...[...texts].filter(([path]) => !isWorkingFile(path))]);
  const isNamed = (path: string): boolean =>
    [...skill].some(([other, text]) => other !== path && text?.includes(path.replace(/.*\//, "")));
  for (const [path, text] of skill) {
    if (text === null || texts.has(path) || isNamed(path) || !patterns.some((each) => fitsPattern(path, each)))
      continue;
    skill.delete(path);
    texts.set(path, null);
  }
  const clashes = [...skill.keys()].filter((path, _, all) => collidesWith(all.filter((other) => other !== path))(path));
  return [
    ...(await skillFaults(required(state.skill, "skill").about.name, skill)),
    ...clashes.map((path) => `${path} clashes with a folder or a file.`),
  ];
}

/** Writes out what a step has handed in, or sends all of it back with the reasons. */
export async function submitSections(
  result: string,
  tool: ToolContext,
  { state, blobs }: { state: RunState; blobs: Blobs },
): Promise<ToolOutcome> {
  const { writes, appends } = currentAgent(state);
  const sendBack = (faults: string[]): ToolOutcome =>
    failure(tool, "report_faults", { faults: [...new Set(faults)].slice(0, FAULTS_SHOWN) });
  const { sections, faults: sectionFaults } = readSections(result, Object.keys({ ...writes, ...appends }));
  if (sectionFaults.length > 0) return sendBack(sectionFaults);

  const drafts = await draftsOf(state, sections, blobs);
  const texts: Texts = new Map([...drafts].map(([path, { text }]) => [path, text]));
  const faults = [...drafts.values()].flatMap((draft) => draft.faults);
  if (texts.has(SKILL_FILE)) faults.push(...(await judgeSkill(state, texts, blobs)));
  if (faults.length > 0) return sendBack(faults);

  const paths = [...drafts.keys()];
  const { summary = `Wrote ${paths.join(", ")}.`, outcome = "done" } =
    [...drafts.values()].find((draft) => draft.summary) ?? {};
  const events = [
    ...(await writeEvents(state, texts, blobs)),
    { type: "sections_written", paths, summary, outcome } as const,
  ];
  return { ...success(tool.note("tool_submitted")), events };
}
