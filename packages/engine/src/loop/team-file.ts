import { authoredText, orFault, Unreadable } from "../context/authored/text.ts";
import { isObject } from "../models/json.ts";
import { type FileFault, type LoopAgent, LoopTeam, MAX_LOOP_AGENTS, Problem } from "../protocol/index.ts";
import { didYouMean, quoted } from "./did-you-mean.ts";
import { teamFaults } from "./team-faults.ts";
import { type Document, readDocument } from "./team-file/document.ts";
import { type EntryFault, plainKey, readEntry, type WrittenAgent } from "./team-file/entry.ts";
import { type FolderReader, LOOP_FOLDER, readPrompt } from "./team-file/prompt.ts";

export { readBuiltIn } from "./built-in.ts";
export { teamFaults } from "./team-faults.ts";
export { readEntry } from "./team-file/entry.ts";
export { type FolderReader, LOOP_FOLDER } from "./team-file/prompt.ts";

export const TEAM_FILE = "configuration.json";
export const DEFAULT_TEAM = "default-workflow";

const SHOWN_FAULTS = 10;
const PATH = `${LOOP_FOLDER}/${TEAM_FILE}`;

export interface TeamSource {
  read: FolderReader;
  /** The team's name in the file. */
  workflow: string;
  /** The agent that signs off when none is marked. */
  closer?: string;
}

function refusal(faults: FileFault[]): Problem {
  const lines = faults.map(({ path, line, message }) => `${path}${line === null ? "" : `:${line}`}: ${message}`);
  const more = lines.length > SHOWN_FAULTS ? [`There are ${lines.length - SHOWN_FAULTS} more.`] : [];
  return new Problem("invalid_input", [...lines.slice(0, SHOWN_FAULTS), ...more].join("\n").toWellFormed());
}

/** The name under which the file has the workflow, and its agents. */
function chosenWorkflow({ value, lineOf }: Document, wanted: string): [string, [string, unknown][]] {
  const form = `Write {${quoted(wanted)}: {"<agent>": {"subscribesTo": [], "tools": []}}}.`;
  const names = isObject(value) ? Object.keys(value).filter((key) => key !== "$schema") : [];
  if (!isObject(value) || names.length === 0) throw new Unreadable(lineOf([]), `It holds no workflow. ${form}`);
  const name = names.includes(wanted) ? wanted : names.find((key) => plainKey(key) === plainKey(wanted));
  if (name === undefined) {
    const hint = didYouMean(wanted, names);
    const line = lineOf(names.filter((key) => hint.includes(quoted(key))));
    throw new Unreadable(line, `There is no workflow ${quoted(wanted)}. ${hint} Or rename one.`);
  }
  const agents = isObject(value[name]) ? Object.entries(value[name]) : [];
  if (agents.length === 0) throw new Unreadable(lineOf([name]), `${quoted(name)} has no agents. ${form}`);
  if (agents.length <= MAX_LOOP_AGENTS) return [name, agents];
  throw new Unreadable(lineOf([name]), `${quoted(name)} has over ${MAX_LOOP_AGENTS} agents. Remove some.`);
}

/** One agent as the file has it, with the text of its prompt. */
async function readAgent(read: FolderReader, name: string, value: unknown): Promise<WrittenAgent | EntryFault[]> {
  const entry = readEntry(name, value);
  if (Array.isArray(entry) || entry.promptPath === undefined) return entry;
  try {
    return { ...entry, agent: { ...entry.agent, prompt: await readPrompt(read, name, entry.promptPath) } };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return [{ path: ["prompt"], message: error.message }];
  }
}

/** Letter case aside, since no two agents may differ by it alone. */
function withExactSubscriptions(agents: LoopAgent[]): LoopAgent[] {
  const sources = agents.flatMap(({ name, tools }) => [name, ...tools.map((tool) => `${name}.${tool.name}`)]);
  const exact = (typed: string): string => sources.find((one) => one.toLowerCase() === typed.toLowerCase()) ?? typed;
  return agents.map((agent) => ({ ...agent, subscribesTo: agent.subscribesTo.map(exact) }));
}

async function teamIn(document: Document, { read, workflow, closer }: TeamSource): Promise<LoopTeam> {
  const [name, entries] = chosenWorkflow(document, workflow);
  const placed = (path: PropertyKey[], message: string): FileFault => ({
    path: PATH,
    line: document.lineOf([name, ...path]),
    message,
  });
  const written: WrittenAgent[] = [];
  const slips: FileFault[] = [];
  for (const [agent, value] of entries) {
    const entry = await readAgent(read, agent, value);
    if (!Array.isArray(entry)) written.push(entry);
    else slips.push(...entry.map((slip) => placed([agent, ...slip.path], describe([agent, ...slip.path], slip))));
  }
  if (slips.length > 0) throw refusal(slips);

  const agents = withExactSubscriptions(written.map(({ agent }) => agent));
  const team = LoopTeam.parse({ name: workflow.slice(0, 200) || DEFAULT_TEAM, agents });
  const faults = teamFaults(team, closer).map(({ path: [, place, ...below], message }) => {
    const entry = written[Number(place)];
    return placed(entry ? [entry.agent.name, ...entry.placeOf(below)] : [], message);
  });
  if (faults.length > 0) throw refusal(faults);
  return team;
}

function describe(path: PropertyKey[], { message }: EntryFault): string {
  const keys = path.filter((key) => typeof key === "string").map((key) => quoted(key).slice(1, -1));
  return `${keys.join(".")}: ${message}`;
}

/** Null when the folder has no team file. Throws `invalid_input` that names each fault's line. */
export async function readLoopTeam(source: TeamSource): Promise<LoopTeam | null> {
  const faults: FileFault[] = [];
  const team = await orFault(PATH, faults, async () => {
    const bytes = await source.read(TEAM_FILE);
    return bytes && teamIn(readDocument(authoredText(bytes)), source);
  });
  if (faults.length > 0) throw refusal(faults);
  return team;
}
