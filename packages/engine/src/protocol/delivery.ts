import { z } from "zod";
import { Verdict } from "./proof.ts";

export const MAX_COMMIT_MESSAGE_CHARACTERS = 20_000;

const ENGINE_LINE = new RegExp(`^\\s*(proof\\s*:\\s*(${Verdict.options.join("|")})\\b|proofloop-task\\s*:)`, "i");

/** Whether a line of a commit message would pass for one of those that the engine adds. */
export function isEngineLine(line: string): boolean {
  return ENGINE_LINE.test(line.replace(/[\p{Cc}\p{Cf}]/gu, ""));
}

export const CommitMessage = z
  .string()
  .max(MAX_COMMIT_MESSAGE_CHARACTERS)
  .refine(
    (message) => !message.split(/[\r\n]/).some(isEngineLine),
    "Proofloop adds the proof's verdict and the Proofloop-Task line itself. Leave them out of the message.",
  );

export const DeliveryWay = z.enum(["branch", "pull_request", "patch"]);
export type DeliveryWay = z.infer<typeof DeliveryWay>;

export const DeliveryChoice = z.object({
  as: DeliveryWay.optional().describe("Default: a pull request where one can be opened, else a branch."),
  message: CommitMessage.optional().describe("The commit message. Default: the task's title and summary."),
});
export type DeliveryChoice = z.infer<typeof DeliveryChoice>;

export const DeliveryOffer = z.object({
  ways: z.array(z.object({ as: DeliveryWay, obstacle: z.string().nullable().describe("Why it can't be chosen.") })),
  as: DeliveryWay.describe("The way that an approval takes if it names none."),
  branch: z.string(),
  message: z.string().describe("The commit message that an approval takes if it gives none."),
  footer: z.string().nullable().describe("What follows the message in the commit. Null while a proof is awaited."),
  unresolved: z.array(z.string()).describe("Files that hold an update's conflict markers, which bar any delivery."),
});
export type DeliveryOffer = z.infer<typeof DeliveryOffer>;

export const MovedBase = z.object({
  branch: z.string(),
  commit: z.string().describe("Where the branch ends now."),
  commits: z.number().nullable().describe("How many it has gained. Null if it was rewritten, or gained over 250."),
  touched: z.array(z.string()).describe("The task's changed files that those commits touch too."),
  hasDelivery: z.boolean().describe("Whether the commit that the task delivered is among them."),
});
export type MovedBase = z.infer<typeof MovedBase>;

export const BaseUpdateRequest = z.object({
  waitingId: z.string().max(200).optional(),
  onConflict: z
    .enum(["stop", "resolve"])
    .default("stop")
    .describe("`stop` changes nothing. `resolve` leaves conflict markers and sets the agent to work on them."),
});
export type BaseUpdateRequest = z.infer<typeof BaseUpdateRequest>;

/** Only `lines` leaves markers. With every other kind, the new base's side stands. */
export const MergeConflict = z.object({
  path: z.string(),
  kind: z.enum(["lines", "removed_by_base", "removed_by_task", "binary", "link", "folder", "denied", "too_large"]),
});
export type MergeConflict = z.infer<typeof MergeConflict>;

export const BaseUpdate = z.object({
  outcome: z.enum(["up_to_date", "updated", "stopped", "resolving"]),
  conflicts: z.array(MergeConflict),
});
export type BaseUpdate = z.infer<typeof BaseUpdate>;
