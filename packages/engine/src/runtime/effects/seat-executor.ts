import { transcriptOf } from "../../context/transcript.ts";
import { mayChangeFiles } from "../../core/loop/state.ts";
import { currentAgent, currentConversation, currentModel, required } from "../../core/state.ts";
import { currentWindow } from "../../core/window.ts";
import { requireExecutor } from "../../outside/declarations.ts";
import type { Input } from "../../outside/relay.ts";
import { Session } from "../../outside/session.ts";
import type { EffectContext } from "../effect-context.ts";
import { waysToFinish, withImages } from "./inputs.ts";
import { readyForCommands } from "./tool-context.ts";

/** An outside agent brings its own. */
const OWN_TOOLS = new Set(["read", "edit", "write", "bash"]);
const PAST_SHARE = 0.25;

/** A new program knows nothing, so it is given the conversation from the log: the brief, the past, and what is new. */
function opening({ state, parts }: EffectContext, remarks: string[]): Input {
  const { system, entries } = currentConversation(state);
  const newFrom = Math.max(1, entries.findLastIndex(({ role }) => role !== "user") + 1);
  const inputs = entries.filter((entry) => entry.role === "user");
  const text = parts.note("executor_opening", {
    system,
    submit_tool: waysToFinish(state),
    brief: inputs[0]?.text,
    past: newFrom > 1 ? transcriptOf(entries.slice(1, newFrom), currentWindow(state) * PAST_SHARE, parts.note) : null,
    news: [...entries.slice(newFrom).flatMap((entry) => (entry.role === "user" ? entry.text : [])), ...remarks],
  });
  const images = inputs.flatMap((input) => input.images ?? []);
  return { role: "user", text, ...withImages(images) };
}

/** The outside agent of the current turn, started if it is not running. */
export async function seatExecutor(context: EffectContext): Promise<Session> {
  const { state, parts, resources } = context;
  const { desk } = resources;
  await desk.keepFor(state);
  const bench = await resources.bench(state);
  if (desk.session) return desk.session;

  const conversation = currentConversation(state);
  const { tools } = currentAgent(state);
  const executor = requireExecutor(parts.executors, required(conversation.executor, "executor"));
  const mayRun = tools.includes("bash");
  const session = new Session(conversation.entries.length);
  // The setup runs now, since not every agent asks before a command.
  session.untold.push(opening(context, mayRun ? await readyForCommands(bench, context) : []));
  // Loaded late, so that the start of a server doesn't wait for the protocols' libraries.
  const { startExecutor } = await import("../../outside/start.ts");
  await startExecutor(session, {
    executor,
    sandbox: bench.workspace.sandbox,
    tools: conversation.tools.filter(({ name }) => !OWN_TOOLS.has(name)),
    model: currentModel(state).ref.id,
    mayEdit: mayChangeFiles(currentAgent(state)),
    mayRun,
  });
  desk.seat(session, state);
  return session;
}
