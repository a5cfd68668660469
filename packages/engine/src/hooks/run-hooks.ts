import type { z } from "zod";
import { redact } from "../keys/redaction.ts";
import type { ToolOutcome } from "../ports/tools.ts";
import { type EventBody, type HookPoint, type HookReport, isOutage, listed, messageOf } from "../protocol/index.ts";
import type { EffectContext } from "../runtime/effect-context.ts";
import { type Decision, readAnswer } from "./answer.ts";
import { dataFor } from "./choice.ts";
import { commandHook } from "./command.ts";
import type { Hook, HookCall, HookData } from "./hook.ts";
import { cleanCopy, type Place } from "./places.ts";

const MESSAGE_CHARACTERS = 2000;
const PATHS_NAMED = 10;

interface Occasion<Data extends HookData> {
  point: HookPoint;
  data: Data;
  changeable?: { [Field in keyof Data]?: z.ZodType };
  builtin?: Hook;
  /** The others have had their say, so only the built-in one runs. */
  isRepeat?: boolean;
  /** Where the repository's commands run. By default that is a copy, which is then thrown away. */
  place?: Place;
}

export interface Passage<Data> {
  data: Data;
  /** The fields of the data that hooks have changed. */
  changes: Partial<Data>;
  /** If one aborted or refused, it is the last. */
  reports: HookReport[];
  /** What a built-in hook has put in the place of a tool's outcome. */
  instead?: ToolOutcome;
}

type Deed = Pick<HookReport, "outcome" | "message">;

export function isAborted(reports: HookReport[]): boolean {
  return reports.some(({ outcome }) => outcome === "aborted");
}

export function reportEvents(reports: HookReport[]): EventBody[] {
  return reports.map((report) => ({ type: "hook_ran", report }));
}

function failed({ onFailure }: Hook, deed: Deed): Deed {
  return onFailure === "continue" ? deed : { ...deed, outcome: onFailure === "abort" ? "aborted" : "refused" };
}

async function runOne(
  hook: Hook,
  call: HookCall,
  { changeable, signal }: { changeable: z.ZodRawShape; signal: AbortSignal },
): Promise<Decision | Deed | { instead: ToolOutcome }> {
  const late = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  try {
    await hook.ready?.();
    timer = setTimeout(() => late.abort(), hook.timeoutSeconds * 1000);
    const result = await hook.run(call, AbortSignal.any([signal, late.signal]));
    return "instead" in result ? result : readAnswer(result.answer, call, changeable);
  } catch (error) {
    // A sandbox that won't open is the task's trouble, unless the task is failing already.
    if (signal.aborted || isOutage(error) || (!timer && call.point !== "task:error")) throw error;
    if (!late.signal.aborted) return failed(hook, { outcome: "failed", message: messageOf(error) });
    return failed(hook, { outcome: "timed_out", message: `It took more than its ${hook.timeoutSeconds} s.` });
  } finally {
    clearTimeout(timer);
  }
}

async function runInOrder<Data extends HookData>(
  hooks: Hook[],
  { point, data, changeable = {} }: Occasion<Data>,
  { state, parts, signal }: EffectContext,
): Promise<Passage<Data>> {
  const { id, name, owner, options } = state;
  const task = { id, name, owner, repo: options.repo ?? null, text: options.task };
  const passage: Passage<Data> = { data, changes: {}, reports: [] };
  const queue = [...hooks];
  for (let hook = queue.shift(); hook; hook = queue.shift()) {
    const shown = dataFor(hook, passage.data);
    if (!shown) continue;
    const keys = hook.source === "builtin" ? [] : await parts.keychain.keysOf(state);
    const call = redact({ point, task, data: shown }, keys);
    const result = await runOne(hook, call, { changeable: changeable as z.ZodRawShape, signal });
    if ("instead" in result) return { ...passage, instead: result.instead };
    const changes = "changes" in result ? result.changes : {};
    Object.assign(passage, { data: { ...passage.data, ...changes }, changes: { ...passage.changes, ...changes } });

    // An agent can reach a command's answer, so the operator's rules would otherwise hold only for the input as it was.
    if (hook.source === "repository" && "input" in changes)
      queue.unshift(...hooks.slice(0, hooks.indexOf(hook)).filter(({ source }) => source === "operator"));

    const { name, source } = hook;
    const report = ({ outcome, message }: Deed): void => {
      // Blanked before it is cut, since half a key would no longer be recognised.
      const words = redact(message, keys).slice(0, MESSAGE_CHARACTERS);
      passage.reports.push({ point, name, source, outcome, message: words });
    };
    const changed = [...Object.keys(changes).map((field) => `the ${field}`), ...((await hook.finish?.()) ?? [])];
    // What a built-in hook changes has an event of its own.
    if (changed.length > 0 && hook.source !== "builtin")
      report({ outcome: "changed", message: `${listed(changed, PATHS_NAMED)}.` });
    if ("changes" in result) continue;
    report(result);
    if (result.outcome === "aborted" || result.outcome === "refused") break;
  }
  return passage;
}

/** Runs the hooks of a point, each on the data as the one before left it. The caller appends what they decided. */
export async function runHooks<Data extends HookData>(
  occasion: Occasion<Data>,
  context: EffectContext,
): Promise<Passage<Data>> {
  const { point, builtin, isRepeat } = occasion;
  const copy = cleanCopy(context);
  const commands = context.state.prepared?.settings.hooks?.filter(({ on }) => on === point) ?? [];
  const hooks = [
    ...(builtin ? [builtin] : []),
    ...context.modules.hooksOn(point),
    ...commands.map((command) => commandHook(command, occasion.place ?? copy, context.record.watch("hook"))),
  ]
    .filter((hook) => !isRepeat || hook === builtin)
    .sort((a, b) => a.priority - b.priority);
  try {
    return await runInOrder(hooks, occasion, context);
  } finally {
    await copy.close();
  }
}
