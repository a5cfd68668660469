import { currentStep } from "@proofloop/engine/core";
import { type EventOf, modelName, type RunEvent } from "@proofloop/engine/protocol";
import { inPageWords } from "../../client/page-words.ts";
import type { CheckpointMark } from "./checkpoints.ts";
import { agentAtWork } from "./conversations.ts";
import type { Entry, EntryBody, Transition } from "./entries.ts";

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

/** The entries that an event adds at the end, whole. */
export function additions(entries: readonly Entry[], event: RunEvent, run: Surroundings): EntryBody[] {
  const { before, after } = run;
  switch (event.type) {
    case "project_prepared":
      return event.prepared.notices.map((text) => ({ kind: "notice", text: inPageWords(text) }));
    case "run_forked":
      return [{ kind: "fork", from: event.from }, ...(after.plan ? [{ kind: "plan", plan: after.plan } as const] : [])];
    case "step_entered": {
      const step = currentStep(after);
      if (!step || "ask" in step) return [];
      return [{ kind: "step", label: step.label, agent: "agent" in step ? step.agent : null }];
    }
    case "model_retrying":
      return [{ kind: "retry", message: event.message, attempt: event.attempt, delayMs: event.delayMs }];
    case "conversation_started": {
      const name = modelName((event.model ?? after.model).ref);
      return name === modelName(after.model.ref)
        ? []
        : [{ kind: "model", text: `The ${agentAtWork(after)} uses \`${name}\`.` }];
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
    default:
      return [];
  }
}
