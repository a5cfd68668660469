import { BRIEF_VALUES } from "../context/brief.ts";
import { valuesUsedBy } from "../context/templates.ts";
import { parseModel } from "../models/providers.ts";
import {
  type LoopAgent,
  type LoopTeam,
  type LoopTool,
  ModelClass,
  messageOf,
  SIGN_OFF,
  type Workflow,
} from "../protocol/index.ts";
import { classNamed } from "../routing/settings.ts";
import { nearestNames } from "../tools/nearest.ts";
import { didYouMean, quoted } from "./did-you-mean.ts";

export interface TeamFault {
  /** Into the team, as `["agents", 0, "subscribesTo", 1]`. */
  path: (string | number)[];
  message: string;
}

const SHORT_MODELS = ["opus", "sonnet", "haiku", ...ModelClass.options];
/** This list never grows, or a team's file would stop working. A team's own tool takes the place of any later built-in. */
const TAKEN_TOOL_NAMES = [
  ...["read", "list", "search", "edit", "write", "bash", "skill", "ask", "message", "observe", "progress", "publish"],
  ...["note", "submit_plan", "submit_work", "submit_review", "submit_verdict", SIGN_OFF],
];

function fault(message: string, ...path: TeamFault["path"]): TeamFault[] {
  return [{ path, message }];
}

function under(faults: TeamFault[], ...path: TeamFault["path"]): TeamFault[] {
  return faults.map((found) => ({ ...found, path: [...path, ...found.path] }));
}

function repeats(named: { name: string }[], kind: string): TeamFault[] {
  const names = named.map(({ name }) => name.toLowerCase());
  return named.flatMap(({ name }, place) =>
    names.indexOf(name.toLowerCase()) < place ? fault(`Two ${kind} are named "${name}". Rename one.`, place) : [],
  );
}

function toolFaults({ name, params, does }: LoopTool): TeamFault[] {
  const isTaken = TAKEN_TOOL_NAMES.includes(name) || name.startsWith("mcp__");
  const lacksTasks = does === "plan" && !params.some((param) => param.name === "tasks" && param.type === "array");
  return [
    ...(isTaken ? fault(`"${name}" is the name of a built-in tool. Rename it.`) : []),
    ...(lacksTasks ? fault(`"${name}" plans, so it needs the param {"name": "tasks", "type": "array"}.`, "does") : []),
    ...under(repeats(params, `params of "${name}"`), "params"),
  ];
}

function modelFaults(model: string): TeamFault[] {
  try {
    if (!classNamed(model)) parseModel(model);
    return [];
  } catch (error) {
    const [nearest] = model.includes("/") ? [] : nearestNames(model, SHORT_MODELS);
    return fault(nearest ? `${quoted(model)} names no model. Did you mean "${nearest}"?` : messageOf(error));
  }
}

function promptFaults({ name, prompt = "" }: LoopAgent, partials?: Workflow["partials"]): TeamFault[] {
  try {
    return valuesUsedBy(prompt, partials)
      .filter((used) => !BRIEF_VALUES.some((known) => known === used))
      .flatMap((used) =>
        fault(`The prompt of "${name}" uses ${quoted(used)}, which is no value. ${didYouMean(used, BRIEF_VALUES)}`),
      );
  } catch (error) {
    return fault(`The prompt of "${name}" is not a valid Liquid template: ${messageOf(error)}`);
  }
}

function subscriptionFaults(wanted: string, agents: LoopAgent[], closer?: LoopAgent): TeamFault[] {
  const [name = "", ...tool] = wanted.split(".");
  const source = agents.find((agent) => agent.name === name);
  if (!source) {
    const names = agents.map((agent) => [agent.name, ...tool].join("."));
    return fault(`There is no agent ${quoted(name)}. ${didYouMean(wanted, names)}`);
  }
  const tools = [...source.tools.map((offered) => offered.name), ...(source === closer ? [SIGN_OFF] : [])];
  const called = tool.join(".");
  if (tool.length === 0 || tools.includes(called)) return [];
  return fault(`"${name}" has no tool ${quoted(called)}. ${didYouMean(called, tools)}`);
}

function markFaults(agents: LoopAgent[], mark: "starts" | "closes"): TeamFault[] {
  const first = agents.find((agent) => agent[mark]);
  return agents.flatMap((agent, place) =>
    agent[mark] && agent !== first
      ? fault(`"${first?.name}" ${mark} the loop already, so "${agent.name}" can't. Mark only one.`, place, mark)
      : [],
  );
}

/**
 * What the schema can't see. `closer` names the agent that signs off when none is marked. Without `partials`, the
 * templates that a prompt includes are not looked into.
 */
export function teamFaults({ agents }: LoopTeam, closer?: string, partials?: Workflow["partials"]): TeamFault[] {
  const closing = agents.find(({ closes }) => closes) ?? agents.find(({ name }) => name === closer);
  const agentFaults = (agent: LoopAgent): TeamFault[] => [
    ...under(agent.model === undefined ? [] : modelFaults(agent.model), "model"),
    ...agent.subscribesTo.flatMap((wanted, place) =>
      under(subscriptionFaults(wanted, agents, closing), "subscribesTo", place),
    ),
    ...(agent.tools.length === 0 && closing && agent !== closing
      ? fault(`"${agent.name}" has no tool with which to end its turn. Add one, as {"done": {"params": []}}.`, "tools")
      : []),
    ...under(repeats(agent.tools, `tools of "${agent.name}"`), "tools"),
    ...agent.tools.flatMap((tool, place) => under(toolFaults(tool), "tools", place)),
    ...under(promptFaults(agent, partials), "prompt"),
  ];
  const byName = closer === undefined ? "" : `, or name it "${closer}"`;
  return under(
    [
      ...repeats(agents, "agents"),
      ...markFaults(agents, "starts"),
      ...markFaults(agents, "closes"),
      ...(closing ? [] : fault(`Nobody can sign off. Give one agent "closes": true${byName}.`)),
      ...agents.flatMap((agent, place) => under(agentFaults(agent), place)),
    ],
    "agents",
  );
}
