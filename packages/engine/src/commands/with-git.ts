import { isProblem, Problem } from "../protocol/index.ts";

const GIT_SECONDS = 120;

/** A person waits for the answer, and to them a repository that can't be used is a fault of the request. */
export async function withGit<Result>(
  code: "invalid_input" | "conflict" | "unavailable",
  use: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const signal = AbortSignal.timeout(GIT_SECONDS * 1000);
  return use(signal).catch((error: unknown) => {
    if (signal.aborted)
      throw new Problem("unavailable", `The repository did not answer within ${GIT_SECONDS} seconds. Try again later.`);
    const isOfGit = isProblem(error) && (error.code === "repository_error" || error.code === "delivery_failed");
    throw isOfGit ? new Problem(code, error.message.replace("then resume the task", "then try again")) : error;
  });
}
