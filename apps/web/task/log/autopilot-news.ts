import type { RunEvent } from "@proofloop/engine/protocol";
import type { EntryBody, Transition } from "./entries.ts";

const notice = (text: string): EntryBody[] => [{ kind: "notice", text }];

/** The autopilot uses a person's commands, and its deeds must not read as theirs. Null for any other event. */
export function autopilotNews(event: RunEvent, { before, after }: Transition): EntryBody[] | null {
  if (!after.errand) return null;
  switch (event.type) {
    case "message_sent":
    case "wait_answered":
      return event.prompting
        ? notice(event.text || "Nobody answered in time, and the set answer is to approve.")
        : null;
    case "run_cancelled":
      return event.halt ? notice(`The autopilot stopped the task. ${event.reason}`) : null;
    case "run_resumed":
      return before.ended || before.wait ? notice("The task goes on.") : [];
    case "base_updated":
      return notice(`The change was moved onto \`${event.prepared.base.commit?.slice(0, 7)}\`.`);
    case "review_requested":
      return [];
    case "audit_recorded":
      return after.work && [{ kind: "report", text: after.work.summary }];
    default:
      return null;
  }
}
