import { reduce } from "../core/reduce.ts";
import { currentAgent, currentStep, nameOfAgent, type RunState } from "../core/state.ts";
import type { Runs } from "../ports/store.ts";
import { type LogLine, modelName, type RunEvent, textOf } from "../protocol/index.ts";
import { pagesAfter } from "../support/log-pages.ts";

type Entry = { type: string } & Record<string, unknown>;

function configuration(state: RunState, more: object): Entry {
  const { name, workflow, visit, model } = state;
  return {
    type: "config",
    task: name,
    step: visit?.step,
    workflow: workflow.name,
    model: modelName(model.ref),
    key: "[redacted]",
    ...more,
  };
}

/** What the first line of a log says, if this event begins one. */
function opening(state: RunState, event: RunEvent): Entry | null {
  const step = currentStep(state);
  if (step && "action" in step) return event.seq === state.visit?.id ? configuration(state, { agent: null }) : null;
  if (event.type !== "conversation_started") return null;
  const { method, output_tokens, effort } = currentAgent(state);
  return configuration(state, {
    ...{ agent: nameOfAgent(state), output_tokens, effort, tools: event.tools.map(({ name }) => name) },
    ...(event.model && { model: modelName(event.model.ref) }),
    ...(method && { method: { name: method, source: state.workflow.methods?.[method]?.source } }),
  });
}

function entriesOf(event: RunEvent): Entry[] {
  switch (event.type) {
    case "conversation_started":
      return [{ type: "prompt", role: "system", text: event.system }];
    case "input_added":
      return [{ type: "prompt", role: "user", text: event.text }];
    case "model_replied": {
      const { blocks, usage, stop } = event.reply;
      const text = textOf(blocks);
      const calls = blocks.flatMap((block) =>
        block.type === "tool_call" ? { type: block.type, name: block.name, arguments: block.arguments } : [],
      );
      return [{ type: "reply", text, stop, usage }, ...calls];
    }
    case "tool_ended":
      return [{ type: "tool_result", text: event.result.text, isError: event.result.isError }];
    case "aside_answered":
      return [{ type: "sub_agent", ...event.aside, reply: event.text, usage: event.usage }];
    case "sections_written":
      return [{ type: "written", paths: event.paths }];
    case "model_retrying":
      return [{ type: "retry", message: event.message }];
    case "run_failed":
      return [{ type: "error", message: event.error.message }];
    default:
      return [];
  }
}

/** Each call gives the lines that are new since the last. They follow from the run's log, which holds no key. */
export function logReader(runs: Pick<Runs, "read">, id: string): () => Promise<LogLine[]> {
  let state: RunState | null = null;
  let open: { visitId: number; file: string } | null = null;

  function linesFor(run: RunState, event: RunEvent): LogLine[] {
    const { visit } = run;
    const first = opening(run, event);
    if (visit && first)
      open = {
        visitId: visit.id,
        file: `logs/${visit.step}-${new Date(visit.at).toISOString().replace(/\W/g, "")}.jsonl`,
      };
    if (!open || open.visitId !== visit?.id) return [];
    const { file } = open;
    const at = new Date(event.at).toISOString();
    return [...(first ? [first] : []), ...entriesOf(event)].map((entry) => ({
      file,
      seq: event.seq,
      line: JSON.stringify({ at, ...entry }),
    }));
  }

  return async () => {
    const lines: LogLine[] = [];
    for await (const events of pagesAfter(state?.seq ?? 0, (seq) => runs.read(id, seq))) {
      for (const event of events) {
        state = reduce(state, event);
        lines.push(...linesFor(state, event));
      }
    }
    return lines;
  };
}
