import type { ToolContext } from "../ports/tools.ts";
import type { ToolResult } from "../protocol/index.ts";

/** What a call has touched when nobody knows. */
export const ANY_FILE = { command: "", isCheck: false };

export interface Finished {
  result: ToolResult;
}

export function success(text: string, details: Omit<ToolResult, "text" | "isError"> = {}): Finished {
  return { result: { text, isError: false, ...details } };
}

/** An error result, in the words of one of the notes in `prompts/notes/tools.yaml`. */
export function failure(context: ToolContext, note: string, values: Record<string, unknown> = {}): Finished {
  return { result: { text: context.note(note, values), isError: true } };
}
