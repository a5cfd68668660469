import { userContextEvents } from "../../builder/brief.ts";
import { briefOf } from "../../context/brief.ts";
import { firstPrompt } from "../../context/first-prompt.ts";
import { WHOLE } from "../../context/fit.ts";
import { gatherMaterial, NO_MATERIAL } from "../../context/material.ts";
import { readFiles } from "../../context/shown-files.ts";
import { compileTemplate, valuesUsedBy } from "../../context/templates.ts";
import { currentAgent, type RunState } from "../../core/state.ts";
import { windowOf } from "../../core/window.ts";
import { requireExecutor } from "../../outside/declarations.ts";
import { executorOf, type Image, MAX_IMAGES } from "../../protocol/index.ts";
import { offerAgentTools } from "../../tools/index.ts";
import type { EffectContext } from "../effect-context.ts";
import { mayUseDesktop } from "./desktop.ts";
import { unmetFaults } from "./faults.ts";
import { withImages } from "./inputs.ts";
import { offerMcpTools } from "./mcp.ts";
import { routeConversation } from "./route.ts";
import { offerSkills } from "./skills.ts";

const MCP_SHARE = 0.15;
const MOST_MCP_TOKENS = 30_000;

function printedValues(state: RunState): (value: string) => boolean {
  const { system, brief } = currentAgent(state);
  const used = new Set([system, brief].flatMap((template) => valuesUsedBy(template, state.workflow.partials)));
  return (value) => used.has(value);
}

function imagesFor({ images, messages, heard, visit }: RunState): Image[] {
  const sent = visit?.summary === null ? [] : messages.slice(0, heard).flatMap((message) => message.images ?? []);
  return [...images, ...sent].slice(-MAX_IMAGES);
}

/** A conversation's model, system text and tools are frozen here, because providers sign and cache them. */
async function startConversation(context: EffectContext): Promise<void> {
  const { state, parts, resources, record } = context;
  const agent = currentAgent(state);
  const executor = executorOf(agent, state.options.executor);
  if (executor) requireExecutor(parts.executors, executor);
  const [model, project] = await Promise.all([routeConversation(context), resources.project(state)]);
  const window = windowOf(state, model);
  const mcp = await offerMcpTools(context, Math.min(window * MCP_SHARE, MOST_MCP_TOKENS));
  if ("wait" in mcp) return record.commit({ type: "wait_opened", wait: mcp.wait });

  const prints = printedValues(state);
  const [material, { skills, faults }, hasDesktop] = await Promise.all([
    gatherMaterial(state, { project, store: parts.store, prints }),
    prints("skills") && agent.tools.includes("skill") ? offerSkills(context) : { skills: [], faults: [] },
    // An outside agent's results are text alone.
    !executor && mayUseDesktop(context),
  ]);
  const tools = [
    ...offerAgentTools(agent, { isSwarm: Boolean(state.workflow.lane), hasDesktop, note: parts.note }),
    ...mcp.offers,
  ];
  const images = imagesFor(state);
  const sources = { project, material: { ...material, skills }, note: parts.note, prints };
  const { system, text, items } = await firstPrompt(state, sources, { window, tools, images });
  await record.commit(
    ...(await userContextEvents(state, project.blobs)),
    { type: "conversation_started", system, tools, model, executor },
    { type: "input_added", reason: "brief", text, ...withImages(images) },
    { type: "context_loaded", items, faults: unmetFaults(state, [...material.faults, ...faults, ...mcp.faults]) },
  );
}

/** The conversation has its material already. If this brief is too much for it, a new one starts with all of it cut to fit. */
async function welcomeBack({ state, parts, resources, record }: EffectContext): Promise<void> {
  const project = await resources.project(state);
  const material = { ...NO_MATERIAL, named: await readFiles(state.options.files, state.files, project) };
  const { values } = await briefOf(state, { project, material, note: parts.note, prints: printedValues(state) }, WHOLE);
  const text = compileTemplate(currentAgent(state).brief, state.workflow.partials)({ ...values, returning: true });
  await record.commit({ type: "input_added", reason: "brief", text: text.trim() });
}

/** Opens a visit, or goes on with one from a summary. */
export function brief(context: EffectContext): Promise<void> {
  const { state } = context;
  const { name, remembers } = currentAgent(state);
  const isReturning = remembers && state.conversations.has(name) && state.visit?.summary === null;
  return isReturning ? welcomeBack(context) : startConversation(context);
}
