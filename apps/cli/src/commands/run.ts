import { OnGuard, TaskOptions } from "@proofloop/engine/protocol";
import { z } from "zod";
import { withEngine } from "../engine/session.ts";
import { followToOutcome } from "../follow/outcome.ts";
import { createTaskProgress } from "../follow/progress.ts";
import { FollowOptions, parseOptions, readText, TermOptions, termsOf } from "../options.ts";
import { chosenRepository } from "../repository.ts";
import { startTask } from "../runs/start.ts";

const Options = z.object({
  ...FollowOptions.shape,
  ...TermOptions.shape,
  ...TaskOptions.pick({ repo: true, branch: true, uncommitted: true, review: true, workflow: true, executor: true })
    .shape,
  onGuard: OnGuard.optional(),
  yes: z.boolean().optional(),
});

/** `proofloop run`. Gives the exit code. */
export async function runCommand(text: string, given: unknown): Promise<number> {
  const options = parseOptions(Options, given);
  const { branch, uncommitted, review, workflow, executor, json, detach } = options;
  const body: z.input<typeof TaskOptions> = {
    task: await readText(text, "The task"),
    repo: await chosenRepository(options.repo),
    mode: options.yes ? "execute" : "plan",
    on_guard: options.onGuard,
    branch,
    uncommitted,
    review,
    workflow,
    executor,
    ...termsOf(options),
  };
  const progress = createTaskProgress(process.stderr);
  progress.doing("Starting");
  return withEngine({ otherwise: detach ? "fail" : "work", progress }, async (session) => {
    return followToOutcome(session, await startTask(session.engine.client, body), { progress, json, detach });
  });
}
