import type { RunState } from "@proofloop/engine/core";
import { type Checkpoint, type PersonEdit, type RunEvent, shortened } from "@proofloop/engine/protocol";
import { count } from "../../client/format.ts";
import { mcpToolOf, subjectOf } from "./tool-call.ts";

const COMMAND_CHARACTERS = 60;

/** A moment whose files can be viewed, rewound to or forked from. */
export interface CheckpointMark {
  seq: number;
  at: number;
  label: string;
  by: "start" | "agent" | "person";
  files: Checkpoint;
  /** The commit that `files` differ from. */
  base: string | null;
}

type Cause = Pick<CheckpointMark, "label" | "by">;

/** What a checkpoint is called until an event beside it says more. */
const UNEXPLAINED: Cause = { label: "Files changed", by: "person" };

export const EDIT_VERBS: Record<PersonEdit["way"], string> = {
  editor: "You edited",
  review: "You reverted a change in",
  terminal: "Your terminal changed",
  base_update: "The new base changed",
};

function editLabel({ way, paths }: PersonEdit): string {
  if (way === "base_update") return "Updated onto the new base";
  return `${EDIT_VERBS[way]} ${paths.length === 1 ? paths[0] : count(paths.length, "file")}`;
}

function callLabel(call: { name: string; arguments: string }): string {
  const subject = subjectOf(call);
  const mcp = mcpToolOf(call.name);
  if (mcp) return `Called ${mcp.tool} of ${mcp.server}`;
  if (call.name === "skill") return `Used the skill ${subject}`;
  if (call.name !== "bash") return `${call.name === "write" ? "Wrote" : "Edited"} ${subject}`;
  const command = subject.trim().replace(/\s+/g, " ");
  return `Ran ${shortened(command, COMMAND_CHARACTERS)}`;
}

/** An append is whole, so the last event before a checkpoint's `file_changed` ones may be what caused it. */
function causeBefore(previous: RunEvent["type"]): Cause {
  if (previous === "run_rewound") return { label: "Rewound", by: "person" };
  if (previous === "base_updated") return { label: "Updated onto the new base", by: "person" };
  return UNEXPLAINED;
}

/** The event that follows a checkpoint in its append says what made it. */
function causeAfter(event: RunEvent, before: RunState): Cause | null {
  if (event.lane !== undefined)
    return event.type === "unit_landed" ? { label: `Merged ${event.lane}`, by: "agent" } : null;
  const call = before.visit?.calls[0];
  if (event.type === "tool_ended" && call) return { label: callLabel(call), by: "agent" };
  if (event.type === "hook_ran" || event.type === "hooks_passed") return { label: "A hook changed files", by: "agent" };
  if (event.type === "files_edited") return { label: editLabel(event.edit), by: "person" };
  if (event.type === "run_forked") return { label: `Forked from ${event.from.name}`, by: "start" };
  return null;
}

interface Surroundings {
  before: RunState;
  after: RunState;
  /** The type of the last event that was no `file_changed`. */
  previous: RunEvent["type"];
}

/** Changes `marks` in place, and says whether it did. */
export function foldCheckpoints(
  marks: CheckpointMark[],
  event: RunEvent,
  { before, after, previous }: Surroundings,
): boolean {
  const add = (cause: Cause): true => {
    marks.push({
      seq: event.seq,
      at: event.at,
      files: after.files,
      base: after.prepared?.base.commit ?? null,
      ...cause,
    });
    return true;
  };
  if (event.type === "project_prepared") return add({ label: "Start", by: "start" });
  if (event.type === "checkpoint_saved" && event.lane === undefined)
    return add(after.visit ? causeBefore(previous) : { label: "Your uncommitted work", by: "start" });
  const last = marks.at(-1);
  const cause = last?.seq === event.seq - 1 && previous === "checkpoint_saved" && causeAfter(event, before);
  if (!last || !cause) return false;
  // A rewind that changed no file leaves no checkpoint, so one that follows it may have a cause of its own.
  marks[marks.length - 1] = { ...last, ...cause };
  return true;
}
