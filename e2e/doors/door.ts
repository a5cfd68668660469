/** A way in: its route, its procedure, the rule that it follows, what its `id` names, and its input. */
export type Door = [
  route: string | null,
  procedure: string | null,
  rule: string,
  subject?: string | null,
  input?: unknown,
];

/** It gets as far as the engine, which refuses it. */
export const NEW_TASK = { task: "x", workflow: "none-such" };

/** The text of the task and of its one file, which no other user may ever be shown. */
export const PRIVATE = "private words";
