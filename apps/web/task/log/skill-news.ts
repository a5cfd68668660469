import { currentStep, formOf } from "@proofloop/engine/core";
import type { RunEvent } from "@proofloop/engine/protocol";
import type { EntryBody, Transition } from "./entries.ts";

const decision = (text: string): EntryBody[] => [{ kind: "decision", text }];

/** What a skill build adds to its transcript. Null for an event that reads as in any task. */
export function skillNews(event: RunEvent, { before, after }: Transition): EntryBody[] | null {
  if (!after.skill) return null;
  switch (event.type) {
    case "wait_answered":
      if (!formOf(before)) return null;
      return decision(
        formOf(before) === "decisions"
          ? "You confirmed the decisions"
          : event.anyway
            ? "You went on with your answers as they were"
            : "You handed in your answers",
      );
    case "files_edited":
      // Each answer is saved by itself.
      return formOf(before) === "answers" ? [] : null;
    case "went_back":
      return decision(`You went back to “${currentStep(after)?.label}”`);
    case "skill_described":
      return decision("You changed your context");
    case "aside_answered":
      return [{ kind: "aside", title: event.aside.name, text: event.text }];
    case "sections_written":
    case "skill_tried":
      return after.work && [{ kind: "report", text: after.work.summary }];
    default:
      return null;
  }
}
