import { z } from "zod";

/** One thing that an agent was shown. */
export const ContextItem = z.object({
  kind: z.enum([
    "instructions",
    "tools",
    "task",
    "tree",
    "file",
    "rule",
    "memory",
    "history",
    "findings",
    "skills",
    "skill",
    "summary",
  ]),
  /** A path, for a file or a rule. */
  name: z.string(),
  /** An estimate. */
  tokens: z.number(),
  /** Whether it was shortened to fit. */
  cut: z.boolean(),
});
export type ContextItem = z.infer<typeof ContextItem>;

/** A rule, skill or list of servers that was passed over, because its file can't be read. */
export const FileFault = z.object({ path: z.string(), line: z.number().nullable(), message: z.string() });
export type FileFault = z.infer<typeof FileFault>;

export function faultSentence({ path, line, message }: FileFault): string {
  return `${path}${line === null ? "" : `, line ${line}`}: ${message}`;
}
