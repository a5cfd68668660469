import type { ToolContext, ToolOutcome } from "../ports/tools.ts";
import { isProblem, messageOf, storable, type ToolInput, type ToolName } from "../protocol/index.ts";
import { parseArguments } from "./arguments.ts";
import { ask } from "./ask.ts";
import { bash } from "./bash.ts";
import { edit } from "./edit.ts";
import { handOff } from "./hand-off.ts";
import { list } from "./list.ts";
import { note } from "./note.ts";
import { read } from "./read.ts";
import { failure } from "./results.ts";
import { search } from "./search.ts";
import { submit, submitPlan, submitReport } from "./submit.ts";
import { cutMiddle } from "./text.ts";
import { webRead, webSearch } from "./web.ts";
import { write } from "./write.ts";

/** Each tool keeps well under this by itself, with a cut that suits it. */
const MAX_RESULT_CHARACTERS = 50_000;

type Tool<Name extends ToolName> = (input: ToolInput<Name>, context: ToolContext) => ToolOutcome | Promise<ToolOutcome>;

const tools: { [Name in ToolName]: Tool<Name> } = {
  read,
  list,
  search,
  edit,
  write,
  bash,
  skill: (input, context) => context.useSkill(input, context),
  ask,
  note,
  message: (input, context) => context.useUnitTool({ tool: "message", input }, context),
  observe: (input, context) => context.useUnitTool({ tool: "observe", input }, context),
  progress: (input, context) => context.useUnitTool({ tool: "progress", input }, context),
  publish: (input, context) => context.useUnitTool({ tool: "publish", input }, context),
  screen: (input, context) => context.useDesktop({ tool: "screen", input }, context),
  keyboard: (input, context) => context.useDesktop({ tool: "keyboard", input }, context),
  mouse: (input, context) => context.useDesktop({ tool: "mouse", input }, context),
  browser: (input, context) => context.useDesktop({ tool: "browser", input }, context),
  web_search: webSearch,
  web_read: webRead,
  delegate: (input, context) => context.delegate(input, context),
  submit_sections: ({ text }, context) => context.submitSections(text, context),
  submit_plan: submitPlan,
  submit_work: (input, context) => submit({ tool: "submit_work", input }, context),
  submit_review: (input, context) => submit({ tool: "submit_review", input }, context),
  submit_verdict: (input, context) => submit({ tool: "submit_verdict", input }, context),
  sign_off: (input, context) => submit({ tool: "sign_off", input }, context),
  submit_idea: (input, context) => submitReport({ tool: "submit_idea", input }, context),
  submit_spec: (input, context) => submitReport({ tool: "submit_spec", input }, context),
  submit_backlog: (input, context) => submitReport({ tool: "submit_backlog", input }, context),
  submit_research: (input, context) => submitReport({ tool: "submit_research", input }, context),
  submit_qa: (input, context) => submitReport({ tool: "submit_qa", input }, context),
  submit_decision: (input, context) => submitReport({ tool: "submit_decision", input }, context),
};

/** Rejects only when the signal aborts or the context throws a `Problem`. Any other failure is an error result. */
export async function runTool(call: { name: string; arguments: string }, context: ToolContext): Promise<ToolOutcome> {
  context.signal.throwIfAborted();
  const outcome = await dispatch(call, context);
  if (!("result" in outcome)) return outcome;
  return { ...outcome, result: { ...outcome.result, text: bounded(outcome.result.text, context) } };
}

async function dispatch(call: { name: string; arguments: string }, context: ToolContext): Promise<ToolOutcome> {
  const name = context.offered.find((offered) => offered === call.name);
  if (name) return attempt(name, call.arguments, context);
  const teamTools = context.team?.member.tools ?? [];
  const teamTool = teamTools.find((tool) => tool.name === call.name);
  if (teamTool) return handOff(teamTool, call.arguments, context);
  const offered = [...context.offered, ...teamTools.map((tool) => tool.name)];
  return failure(context, "tool_unknown", { name: call.name.slice(0, 100), offered });
}

async function attempt<Name extends ToolName>(name: Name, json: string, context: ToolContext): Promise<ToolOutcome> {
  const parsed = parseArguments(name, json, context);
  if ("result" in parsed) return parsed;
  try {
    return await tools[name](parsed.input, context);
  } catch (error) {
    if (context.signal.aborted || isProblem(error)) throw error;
    return failure(context, "tool_crashed", { name, message: messageOf(error) });
  }
}

function bounded(text: string, context: ToolContext): string {
  const { start, cutBytes, end } = cutMiddle(text, MAX_RESULT_CHARACTERS / 2, MAX_RESULT_CHARACTERS / 2);
  return storable(cutBytes === 0 ? text : context.note("tool_cut_middle", { start, cutBytes, end }));
}
