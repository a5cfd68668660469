import { currentStep, nameOfAgent, type RunState } from "@proofloop/engine/core";
import { type EventOf, firingSentence, modelName, type RunEvent } from "@proofloop/engine/protocol";
import { capitalize } from "../../client/format.ts";
import { inPageWords } from "../../client/page-words.ts";
import { autopilotNews } from "./autopilot-news.ts";
import type { CheckpointMark } from "./checkpoints.ts";
import type { Entry, EntryBody, Transition } from "./entries.ts";
import { carriedHandOffs, handOffIn } from "./hand-offs.ts";
import { skillNews } from "./skill-news.ts";
import { swarmNews } from "./swarm-news.ts";

const decision = (text: string): EntryBody[] => [{ kind: "decision", text }];

function answered({ approved, text, plan }: EventOf<"wait_answered">, { before, after }: Transition): EntryBody[] {
  const kind = before.wait?.kind;
  if (kind === "question") return [{ kind: "answer", text }];
  if (plan && after.plan) return [...decision("You edited and approved the plan"), { kind: "plan", plan: after.plan }];
  const isConsent = before.wait?.kind === "command" && before.wait.server !== undefined;
  const subject = isConsent ? "repository's MCP server" : kind === "review" ? "change" : kind;
  return decision(`You ${approved ? "approved" : "refused"} the ${subject}${text ? `: ${text}` : ""}`);
}

export interface Surroundings extends Transition {
  checkpoints: readonly CheckpointMark[];
}

/** For a run's transcript or a lane's, of an event that is its own. */
function ownAdditions(entries: readonly Entry[], event: RunEvent, run: Surroundings): EntryBody[] {
  const { before, after } = run;
  switch (event.type) {
    case "project_prepared":
      return [
        ...event.prepared.notices.map((text): EntryBody => ({ kind: "notice", text: inPageWords(text) })),
        ...carriedHandOffs(run),
      ];
    case "run_forked":
      return [{ kind: "fork", from: event.from }, ...(after.plan ? [{ kind: "plan", plan: after.plan } as const] : [])];
    case "step_entered": {
      const step = currentStep(after);
      // A pre-flight is over at once, or is a wait that the unit's status explains.
      if (!step || "ask" in step || ("action" in step && step.action === "preflight")) return [];
      // Each turn of a team has a heading of its own.
      if ("team" in step) return [];
      return [{ kind: "step", label: step.label, aside: "each" in step ? "swarm" : (nameOfAgent(after) ?? "engine") }];
    }
    case "turn_started":
      return [
        {
          kind: "step",
          label: capitalize(event.agent),
          aside: `turn ${after.loop?.board.seats.get(event.agent)?.turns}`,
        },
      ];
    case "agents_summoned":
      return [handOffIn(event, run) ?? []].flat();
    case "model_retrying":
      return [{ kind: "retry", message: event.message, attempt: event.attempt, delayMs: event.delayMs }];
    case "conversation_started": {
      const name = modelName((event.model ?? after.model).ref);
      const agent = nameOfAgent(after);
      if (event.executor)
        return [{ kind: "model", text: `The ${agent} is run by \`${event.executor}\`, with \`${name}\`.` }];
      // A member starts afresh many times, mostly with the model that it had.
      const known = [modelName(after.model.ref), before.loop?.board.seats.get(agent ?? "")?.model];
      return known.includes(name) ? [] : [{ kind: "model", text: `The ${agent} uses \`${name}\`.` }];
    }
    case "model_fell_back":
      return [{ kind: "fallback", text: `Going on with \`${modelName(event.model.ref)}\`. ${event.reason}` }];
    case "prompt_refused":
      return [{ kind: "too_long", text: event.message }];
    case "conversation_summarised":
      // Where the agent had done nothing yet, there is only a shorter first prompt.
      return event.summary ? [{ kind: "summary", text: event.summary }] : [];
    case "context_loaded":
      return event.faults.length > 0 ? [{ kind: "faults", faults: event.faults }] : [];
    case "hook_ran":
      // The failure that follows an abort says the same.
      return event.report.outcome === "aborted" ? [] : [{ kind: "hook", report: event.report }];
    case "hooks_passed":
      return event.change.plan && after.plan ? [{ kind: "plan", plan: after.plan }] : [];
    case "proof_recorded": {
      const last = entries.findLast((entry) => entry.kind === "proof");
      return [{ kind: "proof", proof: event.proof, attempt: (last?.attempt ?? 0) + 1 }];
    }
    case "wait_answered":
      return answered(event, run);
    case "message_sent": {
      const { text, files, images } = event;
      // What came with an answer follows it as a message, which says the same again.
      const last = entries.at(-1);
      const repeats = last?.kind === "answer" && last.seq === event.seq - 1 && last.text === text;
      return [
        { kind: "message", message: { text: repeats ? "" : text, files, images }, index: before.messages.length },
      ];
    }
    case "files_edited":
      return [{ kind: "edit", edit: event.edit }];
    case "run_rewound": {
      const label = run.checkpoints.findLast(({ seq }) => seq <= event.toSeq)?.label ?? "Start";
      return [{ kind: "rewind", toSeq: event.toSeq, label }];
    }
    case "base_updated": {
      const { branch, commit } = event.prepared.base;
      return decision(`You updated the change onto ${branch ? `${branch} at ` : ""}\`${commit?.slice(0, 7)}\``);
    }
    case "model_changed":
      return decision(`You changed the model to \`${modelName(event.model.ref)}\``);
    case "review_requested":
      // A rewind ends in a review too, and has said so.
      return entries.at(-1)?.kind === "rewind" && after.updatedAt === before.updatedAt
        ? []
        : decision("You took the change to a review");
    case "run_resumed": {
      const name = modelName(event.model.ref);
      return decision(`You resumed the task${name === modelName(before.model.ref) ? "" : ` with \`${name}\``}`);
    }
    case "run_failed": {
      const { code, message } = event.error;
      return [{ kind: "failure", text: code === "budget_exceeded" ? inPageWords(message) : message }];
    }
    case "run_cancelled":
      return decision(`You cancelled the task${event.reason ? `: ${event.reason}` : ""}`);
    case "trigger_fired":
      // The failure that follows an abort says the same.
      return event.firing.action === "abort" ? [] : [{ kind: "warning", text: firingSentence(event.firing) }];
    default:
      return after.lane ? unitAdditions(event, after) : [];
  }
}

function unitAdditions(event: RunEvent, lane: RunState): EntryBody[] {
  switch (event.type) {
    case "mail_sent":
      return [{ kind: "mail", mail: { ...event.mail, id: event.seq, at: event.at } }];
    case "preflight_recorded": {
      const { outcome, checks } = event.preflight;
      return outcome === "rejected" ? [{ kind: "failure", text: `It can't start. ${checks.at(-1)?.detail}` }] : [];
    }
    case "wait_opened":
      // A question that a tool asks is shown by its call.
      return event.wait.kind === "question" && !lane.visit?.calls.length
        ? [{ kind: "warning", text: event.wait.question }]
        : [];
    case "unit_checked":
      return [{ kind: "check", check: event.check }];
    case "unit_landed":
      return [{ kind: "merged", text: "Merged into the task's change." }];
    case "unit_reopened":
      return [{ kind: "notice", text: "Reopened, because an interface that it needs has changed." }];
    case "conflicts_found":
      return event.conflicts.map(({ detail }) => ({ kind: "warning", text: detail }));
    case "attempt_failed":
      return [{ kind: "failure", text: `This attempt has failed. ${event.message}` }];
    case "locks_expired":
      return [
        { kind: "warning", text: `It kept another unit waiting, and lost its lock on ${event.locks.join(", ")}.` },
      ];
    case "answer_missed":
      return [{ kind: "notice", text: "No answer came, so the agent goes on without one." }];
    default:
      return [];
  }
}

/** Whether a run's own transcript is being told of what happened in one of its lanes. */
export function isHearsay({ lane }: RunEvent, { after }: Transition): boolean {
  return lane !== undefined && !after.lane;
}

/** The entries that an event adds at the end, whole. */
export function additions(entries: readonly Entry[], event: RunEvent, run: Surroundings): EntryBody[] {
  const news = swarmNews(event, run);
  if (news) return [{ kind: "news", news }];
  // The person answers a lane's wait in the run's own panel, and looks for the answer there.
  if (isHearsay(event, run) && event.type !== "wait_answered") return [];
  return autopilotNews(event, run) ?? skillNews(event, run) ?? ownAdditions(entries, event, run);
}
