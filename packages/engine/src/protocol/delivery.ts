import { z } from "zod";

export const DeliveryChoice = z.object({
  as: z
    .enum(["branch", "pull_request", "patch"])
    .optional()
    .describe("Default: a pull request where one can be opened, else a branch."),
  message: z.string().max(20_000).optional().describe("The commit message. Default: the task's title and summary."),
});
export type DeliveryChoice = z.infer<typeof DeliveryChoice>;
