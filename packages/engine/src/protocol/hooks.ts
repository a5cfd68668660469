import { z } from "zod";

export const HookPoint = z.enum([
  "task:received",
  "task:planned",
  "task:approved",
  "step:before",
  "step:after",
  "step:error",
  "file:modified",
  "test:complete",
  "task:complete",
  "task:error",
]);
export type HookPoint = z.infer<typeof HookPoint>;

/** When a hook runs, and for how long. */
export const HookTerms = z.object({
  name: z.string(),
  on: HookPoint,
  /** Lower runs first. */
  priority: z.number(),
  timeoutSeconds: z.number(),
  /** What follows when it fails or runs out of time. */
  onFailure: z.enum(["continue", "refuse", "abort"]),
  /** It runs only for calls of these tools. */
  tools: z.array(z.string()).optional(),
  /** Patterns in gitignore syntax. It hears only of the files that match. */
  paths: z.array(z.string()).optional(),
});
export type HookTerms = z.infer<typeof HookTerms>;

export const RepositoryHook = HookTerms.extend({ command: z.string() });
export type RepositoryHook = z.infer<typeof RepositoryHook>;

/** What a hook did, other than go on. */
export const HookReport = z.object({
  point: HookPoint,
  name: z.string(),
  source: z.enum(["builtin", "operator", "repository"]),
  outcome: z.enum(["changed", "refused", "aborted", "timed_out", "failed"]),
  /** What it changed, its own words, or the cause of its failure. */
  message: z.string(),
});
export type HookReport = z.infer<typeof HookReport>;

const DEEDS: Record<HookReport["outcome"], string> = {
  changed: "changed",
  refused: "refused the call:",
  aborted: "stopped the task:",
  timed_out: "was stopped:",
  failed: "failed:",
};

/** For a person, as in `The file:modified hook "format" changed src/sum.js`. */
export function hookSentence({ point, name, outcome, message }: HookReport): string {
  return `The ${point} hook "${name}" ${DEEDS[outcome]} ${message}`;
}
