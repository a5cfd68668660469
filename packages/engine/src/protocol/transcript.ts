import { z } from "zod";

export const TranscriptEntry = z.object({
  at: z.number(),
  kind: z
    .enum(["step", "input", "text", "call", "result", "error"])
    .describe("A step began; the agent was told, said or called something; a call or an attempt ended."),
  /** Of a call, whose `text` is its arguments. */
  tool: z.string().optional(),
  text: z.string(),
});
export type TranscriptEntry = z.infer<typeof TranscriptEntry>;

/** What the agents of one unit have been told and have done, oldest first. */
export const TranscriptPage = z.object({ entries: z.array(TranscriptEntry), nextCursor: z.string().nullable() });
export type TranscriptPage = z.infer<typeof TranscriptPage>;
