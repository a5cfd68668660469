import { fitsPattern } from "../core/skill-build.ts";
import { currentAgent, type RunState } from "../core/state.ts";
import type { Blobs } from "../ports/workspace.ts";
import { type EventBody, WORKING_FILES } from "../protocol/index.ts";
import { readText, writeEvents } from "./files.ts";
import { readClarifications, writeQuestions } from "./formats/clarifications.ts";
import { writeUserContext } from "./formats/user-context.ts";

/** Of the files that a pattern brings in. The rest are only named. */
const MOST_REFERENCE_CHARACTERS = 100_000;

interface Input {
  name: string;
  text: string | null;
}

function userContext({ skill, options }: RunState): string {
  return writeUserContext(skill?.about ?? {}, options.task);
}

/** Comes before each agent's step. */
export async function userContextEvents(state: RunState, blobs: Blobs): Promise<EventBody[]> {
  return state.skill ? writeEvents(state, new Map([[WORKING_FILES.about, userContext(state)]]), blobs) : [];
}

/** The same answers give the same text, wherever they were typed and however the file was saved. */
async function inputAt(state: RunState, path: string, blobs: Blobs): Promise<string | null> {
  if (path === WORKING_FILES.about) return userContext(state).trim();
  const text = (await readText(state, path, blobs))?.replace(/\r\n?/g, "\n").trim() ?? null;
  const read = text !== null && path === WORKING_FILES.clarifications ? readClarifications(text) : null;
  return read?.faults.length === 0 ? writeQuestions(read.questions) : text;
}

export async function inputsOf(state: RunState, reads: Record<string, string>, blobs: Blobs): Promise<Input[]> {
  const inputs: Input[] = [];
  let room = MOST_REFERENCE_CHARACTERS;
  for (const [name, pattern] of Object.entries(reads)) {
    if (!pattern.endsWith("*")) {
      const isOutdated = pattern === WORKING_FILES.evaluation && !state.skill?.isEvaluated;
      const text = isOutdated ? null : await inputAt(state, pattern, blobs);
      if (text !== null) inputs.push({ name, text });
      continue;
    }
    const matches = [...state.files.values()].filter(({ path }) => fitsPattern(path, pattern));
    for (const { path, binary, size } of matches.sort((one, other) => (one.path < other.path ? -1 : 1))) {
      const fits = !binary && size <= room;
      room -= fits ? size : 0;
      inputs.push({ name: path, text: fits ? await inputAt(state, path, blobs) : null });
    }
  }
  return inputs;
}

/** The value `skill` of an agent's templates. */
export async function skillValue(state: RunState, blobs: Blobs): Promise<object | null> {
  if (!state.skill) return null;
  const { reads = {}, writes, appends, method } = currentAgent(state);
  const { about, evidence } = state.skill;
  const hasFailed = state.visit?.from?.outcome === "failed";
  return {
    name: about.name,
    method: state.workflow.methods?.[method ?? ""]?.text ?? null,
    inputs: await inputsOf(state, reads, blobs),
    sections: Object.keys({ ...writes, ...appends }),
    faults: (hasFailed && evidence?.faults) || [],
    misses: (hasFailed && evidence?.trials.filter(({ holds }) => !holds)) || [],
  };
}
