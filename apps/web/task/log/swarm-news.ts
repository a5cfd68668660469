import { currentStep, type RunState } from "@proofloop/engine/core";
import { firingSentence, type RunEvent } from "@proofloop/engine/protocol";
import { count } from "../../client/format.ts";
import type { News, Transition } from "./entries.ts";

const quoted = (names: string[]): string => new Intl.ListFormat("en").format(names.map((name) => `\`${name}\``));

/** The label of the lane's step, if it is that of another agent than the one that does the unit's own work. */
function escalationIn(lane: RunState | undefined): string | null {
  const [step, usual] = lane ? [currentStep(lane), lane.workflow.steps[lane.workflow.on_message]] : [];
  if (!step || !("agent" in step)) return null;
  return usual && "agent" in usual && usual.agent === step.agent ? null : step.label;
}

function aboutUnit(id: string, event: RunEvent, { before, after }: Transition): Omit<News, "unit"> | null {
  switch (event.type) {
    case "unit_landed":
      return { sort: "merged", text: "was merged." };
    case "unit_reopened":
      return { sort: "again", text: "is checked again, because an interface that it needs has changed." };
    case "unit_replanned": {
      const parts = [...(after.swarm?.units.keys() ?? [])].filter((other) => !before.swarm?.units.has(other));
      if (parts.length === 0) return { sort: "again", text: "starts again with a revised brief." };
      return { sort: "split", text: `was split into ${quoted(parts)}.` };
    }
    case "step_entered": {
      const label = escalationIn(after.swarm?.lanes.get(id));
      return label ? { sort: "escalated", text: `was escalated. ${label}.` } : null;
    }
    case "wait_opened":
      if (event.wait.kind === "key") return null;
      return {
        sort: "asks",
        text: event.wait.kind === "question" ? "has a question for you." : "needs your approval.",
      };
    case "conflicts_found":
      return { sort: "trouble", text: `has a conflict over ${quoted(event.conflicts.map(({ subject }) => subject))}.` };
    case "unit_checked":
      return event.check.stage === "integration" && !event.check.passed
        ? { sort: "trouble", text: "was sent back when it was checked with the merged units." }
        : null;
    case "locks_expired":
      return { sort: "trouble", text: `kept another unit waiting, and lost its lock on ${quoted(event.locks)}.` };
    case "trigger_fired":
      return { sort: "trouble", text: `set off a trigger. ${firingSentence(event.firing)}` };
    default:
      return null;
  }
}

/** The short line that the run's own transcript gets for a milestone of its swarm. */
export function swarmNews(event: RunEvent, run: Transition): News | null {
  const { swarm } = run.after;
  if (!swarm) return null;
  if (event.type === "swarm_opened") {
    if (swarm.plan !== run.before.swarm?.plan)
      return { sort: "opened", unit: null, text: `opened with ${count(swarm.units.size, "unit")}.` };
    const left = [...swarm.units.keys()].filter((id) => swarm.lanes.get(id)?.ended !== "complete");
    return left.length > 0 ? { sort: "opened", unit: null, text: `goes on with ${quoted(left)}.` } : null;
  }
  const unit = event.lane;
  const news = unit !== undefined && swarm.units.has(unit) ? aboutUnit(unit, event, run) : null;
  return news && { ...news, unit: unit ?? null };
}
