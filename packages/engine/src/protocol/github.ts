import { z } from "zod";
import { HttpUrl, Key } from "./requests.ts";

export const GitHubForm = z.object({ token: Key });
export type GitHubForm = z.infer<typeof GitHubForm>;

/** The token that a user's tasks reach GitHub with. */
export const GitHubConnection = z.object({
  /** `saved` by the user, or set in the server's `environment`. */
  source: z.enum(["saved", "environment"]),
  /** The token's last four characters. Null when it is too short to show any of. */
  tokenEnding: z.string().nullable(),
});
export type GitHubConnection = z.infer<typeof GitHubConnection>;

export const PullRequest = z.object({ url: HttpUrl, number: z.number().int(), merged: z.boolean() });
export type PullRequest = z.infer<typeof PullRequest>;
