import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { basename, extname, join } from "node:path";
import {
  type Agent,
  AgentFrontMatter,
  LaneFile,
  messageOf,
  Problem,
  type Workflow,
  WorkflowFile,
} from "../protocol/index.ts";
import { assetPath } from "../support/assets.ts";
import { parseYaml } from "../support/yaml-file.ts";
import { BRIEF_VALUES } from "./brief.ts";
import { valuesUsedBy } from "./templates.ts";
import { workflowFaults } from "./workflow-faults.ts";

const AGENT_FILE = /^\s*(?<front>---[ \t]*\n.*?\n)---[ \t]*\n(?<system>.*?)\n<!--\s*brief\s*-->[ \t]*\n(?<brief>.*)$/is;

/** Paths by name. A file in the data folder replaces the built-in one of the same name. */
async function filesIn(home: string, folder: string, endings: string[]): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  for (const root of [assetPath("prompts", folder), join(home, "prompts", folder)].filter(existsSync)) {
    for (const file of await readdir(root)) {
      const ending = extname(file);
      if (endings.includes(ending.toLowerCase())) found.set(basename(file, ending).toLowerCase(), join(root, file));
    }
  }
  return found;
}

async function readText(path: string): Promise<string> {
  return new TextDecoder().decode(await readFile(path)).replaceAll("\r\n", "\n");
}

function checkTemplate(source: string, partials: Workflow["partials"], path: string): void {
  let used: string[];
  try {
    used = valuesUsedBy(source, partials);
  } catch (error) {
    throw new Problem("invalid_input", `${path} is not a valid Liquid template: ${messageOf(error)}`);
  }
  const unknown = used.find((name) => !BRIEF_VALUES.some((known) => known === name));
  if (unknown === undefined) return;
  throw new Problem("invalid_input", `${path} uses "${unknown}", but the values are: ${BRIEF_VALUES.join(", ")}.`);
}

async function readAgent(path: string, partials: Workflow["partials"]): Promise<Agent> {
  const { front, system, brief } = AGENT_FILE.exec(await readText(path))?.groups ?? {};
  if (front === undefined || system === undefined || brief === undefined) {
    throw new Problem(
      "invalid_input",
      `${path} is not an agent file. It needs settings between two "---" lines, the system prompt, a line "<!-- brief -->" and then the brief.`,
    );
  }
  for (const template of [system, brief]) checkTemplate(template, partials, path);
  return { ...parseYaml(AgentFrontMatter, front, path), system, brief };
}

async function readAll<Value>(
  paths: [string, string][],
  read: (path: string) => Promise<Value>,
): Promise<Record<string, Value>> {
  return Object.fromEntries(await Promise.all(paths.map(async ([name, path]) => [name, await read(path)] as const)));
}

async function readLane(home: string, { steps }: WorkflowFile, from: string): Promise<LaneFile | null> {
  const [name, other] = Object.values(steps).flatMap((step) => ("each" in step ? step.each : []));
  if (name === undefined) return null;
  if (other) throw new Problem("invalid_input", `${from} has two each steps. A workflow may have one.`);
  const path = (await filesIn(home, "lanes", [".yaml", ".yml"])).get(name);
  if (!path)
    throw new Problem("invalid_input", `${from} names a lane that has no file. Add prompts/lanes/${name}.yaml.`);
  return parseYaml(LaneFile, await readText(path), path);
}

/** Reads a workflow with all that it needs, anew for each task, so that edits need no restart. */
export async function loadWorkflow(home: string, name: string): Promise<Workflow> {
  const [workflows, agentFiles, partialFiles] = await Promise.all([
    filesIn(home, "workflows", [".yaml", ".yml"]),
    filesIn(home, "agents", [".md"]),
    filesIn(home, "partials", [".md"]),
  ]);
  const path = workflows.get(name);
  if (!path) {
    // The autopilot starts those itself, with a duty that no request can give.
    const offered = [...workflows.keys()].filter((each) => !each.startsWith("autopilot-"));
    throw new Problem("invalid_input", `There is no workflow "${name}". Use one of: ${offered.join(", ")}.`);
  }
  const file = parseYaml(WorkflowFile, await readText(path), path);
  const lane = await readLane(home, file, path);
  const used = new Set(
    [...Object.values(file.steps), ...Object.values(lane?.steps ?? {})].flatMap((step) =>
      "agent" in step ? step.agent : [],
    ),
  );
  const partials = await readAll([...partialFiles], async (partial) => (await readText(partial)).trimEnd());
  const agents = await readAll(
    [...agentFiles].filter(([agent]) => used.has(agent)),
    (agent) => readAgent(agent, partials),
  );
  const workflow = { ...file, name, agents, partials, ...(lane && { lane }) };
  const faults = workflowFaults(workflow);
  if (faults.length > 0) throw new Problem("invalid_input", `${path} can't run. ${faults.join(" ")}`);
  return workflow;
}
