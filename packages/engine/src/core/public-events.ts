import {
  faultSentence,
  firingSentence,
  hookSentence,
  modelName,
  type PublicEvent,
  type PublicEventBody,
  type RunEvent,
  type Status,
  type SwarmSummary,
  type Wait,
} from "../protocol/index.ts";
import { consequence } from "./decide.ts";
import { loopNews } from "./loop/news.ts";
import { reduce } from "./reduce.ts";
import { currentStep, type RunState, required } from "./state.ts";
import { laneOf } from "./swarm/state.ts";
import { swarmSummary } from "./swarm/view.ts";
import { statusOf } from "./task-view.ts";

/** A public id is the log's `seq` times this, plus a place among the events that it gives rise to. */
const IDS_PER_EVENT = 10;

const WAITING_FOR: Record<Wait["kind"], string> = {
  plan: "Waiting for approval of the plan",
  command: "Waiting for approval of a command",
  review: "Waiting for review",
  question: "Waiting for an answer",
  key: "Waiting for a key",
};

function statusMessage(state: RunState): string {
  if (state.ended === "complete") return "Complete";
  if (state.ended === "cancelled") return "Cancelled";
  if (state.ended === "error") return required(state.error, "error").message;
  if (state.wait) return WAITING_FOR[state.wait.kind];
  return currentStep(state)?.label ?? "Queued";
}

function statusEvent(state: RunState): PublicEventBody {
  const progress = state.ended === "complete" ? 100 : (currentStep(state)?.progress ?? 0);
  const phase = state.visit?.step ?? "queued";
  return { type: "status", data: { status: statusOf(state), message: statusMessage(state), phase, progress } };
}

function contentOf(event: RunEvent, before: RunState, after: RunState): PublicEventBody[] {
  const unit = event.lane === undefined ? {} : { unit: event.lane };
  const terminal = (commandId: string, piece: { output: string; exitCode?: number | null }): PublicEventBody[] => {
    const command = before.commands.get(commandId) ?? after.commands.get(commandId) ?? "";
    return [{ type: "terminal", data: { commandId, command, ...piece, ...unit } }];
  };
  switch (event.type) {
    case "project_prepared": {
      const message = event.prepared.notices.join("\n");
      return message ? [{ type: "notice", data: { message } }] : [];
    }
    case "context_loaded": {
      const message = event.faults.map(faultSentence).join("\n");
      return message ? [{ type: "notice", data: { message } }] : [];
    }
    case "model_fell_back":
      return [{ type: "notice", data: { message: `Going on with ${modelName(event.model.ref)}. ${event.reason}` } }];
    case "trigger_fired":
      return [{ type: "notice", data: { message: firingSentence(event.firing) } }];
    case "locks_expired":
      return [
        { type: "notice", data: { message: `The lock of ${event.lane} on ${event.locks.join(", ")} timed out.` } },
      ];
    case "unit_checked": {
      const { violations } = event.check;
      return violations.length > 0 ? [{ type: "violations", data: { violations, ...unit } }] : [];
    }
    case "hook_ran":
      return [{ type: "notice", data: { message: hookSentence(event.report) } }];
    case "model_retrying":
      return [{ type: "retry", data: { message: event.message, attempt: event.attempt, delayMs: event.delayMs } }];
    case "file_changed": {
      const { path, additions, deletions } = event.change;
      return [{ type: "file_diff", data: { path, diff: event.diff, additions, deletions } }];
    }
    case "command_started":
      return terminal(event.commandId, { output: "" });
    case "command_output":
      return terminal(event.commandId, { output: event.text });
    case "command_ended":
      return terminal(event.commandId, { output: "", exitCode: event.exitCode });
    case "proof_recorded":
    case "tool_ended":
      return after.proof && after.proof !== before.proof ? [{ type: "verification", data: after.proof }] : [];
    case "hunks_tried":
      return event.done && after.proof ? [{ type: "verification", data: after.proof }] : [];
    case "run_completed":
      return [{ type: "complete", data: required(after.result, "result") }];
    case "run_failed":
      return [{ type: "error", data: event.error }];
    default:
      return [];
  }
}

/** A lane's plan, files and ending are not the task's, so only these of its events are told. */
const TOLD_OF_LANES = new Set<PublicEventBody["type"]>(["terminal", "notice", "retry", "violations"]);

function runContent(event: RunEvent, before: RunState, after: RunState): PublicEventBody[] {
  const planned = after.plan && after.plan !== before.plan ? [{ type: "plan", data: after.plan } as const] : [];
  return [...contentOf(event, before, after), ...planned];
}

function laneContent(event: RunEvent, id: string, before: RunState, after: RunState): PublicEventBody[] {
  return contentOf(event, laneOf(before, id), laneOf(after, id)).filter(({ type }) => TOLD_OF_LANES.has(type));
}

function swarmNews({ swarm: before }: RunState, { swarm }: RunState): PublicEventBody[] {
  if (!swarm || swarm === before) return [];
  const sent = swarm.mail !== before?.mail && swarm.mail.at(-1);
  const conflicts = swarm.conflicts.filter((each, place) => each !== before?.conflicts[place]);
  return [
    ...(sent ? [{ type: "agent_message", data: sent } as const] : []),
    ...(conflicts.length > 0 ? [{ type: "conflicts", data: { conflicts } } as const] : []),
  ];
}

/** Spending alone is no news, or every reply would send the whole swarm. */
function outline({ units }: SwarmSummary): string {
  return JSON.stringify(units.map(({ status, activity, progress, attempt }) => [status, activity, progress, attempt]));
}

export interface Projection {
  state: RunState;
  /** The status and step that were last announced. */
  announced: { status: Status; step: string | undefined } | null;
  /** The swarm as it was last announced. */
  outlined: string | null;
  events: PublicEvent[];
}

/** Turns the next event of a log into the contract's events. */
export function project(previous: Projection | null, event: RunEvent): Projection {
  const state = reduce(previous?.state ?? null, event);
  const before = previous?.state ?? state;
  const own =
    event.lane === undefined ? runContent(event, before, state) : laneContent(event, event.lane, before, state);
  const summary = state.swarm && swarmSummary(state.swarm);
  const shape = summary && outline(summary);
  const outlines = summary !== null && shape !== previous?.outlined && !consequence(state);
  const content = [
    ...(outlines ? [{ type: "swarm", data: summary } as const] : []),
    ...swarmNews(before, state),
    ...loopNews(event, before, state),
    ...own,
  ];
  const now = { status: statusOf(state), step: state.visit?.step };
  const last = previous?.announced ?? null;
  // A state with a consequence lasts no time, so its status is not worth announcing.
  const announces = (now.status !== last?.status || now.step !== last.step) && !consequence(state);
  // The status goes first, so that `complete` or `error` is the last word on a task.
  const bodies = announces ? [statusEvent(state), ...content] : content;
  return {
    state,
    announced: announces ? now : last,
    outlined: outlines ? shape : (previous?.outlined ?? null),
    events: bodies.map((body, place) => ({ ...body, id: event.seq * IDS_PER_EVENT + place, timestamp: event.at })),
  };
}
