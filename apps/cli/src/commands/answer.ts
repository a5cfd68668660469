import { Rejection, Task } from "@proofloop/engine/protocol";
import { withEngine } from "../engine/session.ts";
import { latestEventId } from "../follow/events.ts";
import { followToOutcome, tellOutcome } from "../follow/outcome.ts";
import { createTaskProgress } from "../follow/progress.ts";
import { FollowOptions, parseOptions, readText, TermOptions, termsOf } from "../options.ts";
import { findTask } from "../runs/read.ts";

interface Answer {
  verb: "approve" | "reject" | "message" | "resume" | "cancel";
  body?: object;
  /** Where it isn't, the task is only followed. */
  isNeeded?(task: Task): boolean;
}

/** Sends an answer, and follows what comes of it. Gives the exit code. */
function answerTask(name: string, { verb, body, isNeeded }: Answer, { json, detach }: FollowOptions): Promise<number> {
  const progress = createTaskProgress(process.stderr);
  progress.doing("Starting");
  // An engine that worked would go on with the very task that is to be cancelled.
  const otherwise = verb === "cancel" ? "read" : detach ? "fail" : "work";
  return withEngine({ otherwise, progress }, async (session) => {
    const { client } = session.engine;
    const found = await findTask(client, name);
    const after = await latestEventId(client, found.id);
    if (isNeeded?.(found) === false) return followToOutcome(session, found, { progress, json, detach, after });
    const task = await client.json(Task, `/agent/task/${found.id}/${verb}`, { body: body ?? {} });
    if (task.status !== "cancelled") return followToOutcome(session, task, { progress, json, detach, after });
    progress.rest();
    await tellOutcome(task, { json });
    // It was asked for, so it is no failure.
    return 0;
  });
}

export function approveCommand(name: string, given: unknown): Promise<number> {
  return answerTask(name, { verb: "approve" }, parseOptions(FollowOptions, given));
}

export function rejectCommand(name: string, given: unknown): Promise<number> {
  const { reason, ...options } = parseOptions(FollowOptions.extend({ reason: Rejection.shape.reason }), given);
  return answerTask(name, { verb: "reject", body: { reason } }, options);
}

export async function messageCommand(name: string, text: string, given: unknown): Promise<number> {
  const body = { text: await readText(text, "The message") };
  return answerTask(name, { verb: "message", body }, parseOptions(FollowOptions, given));
}

export function resumeCommand(name: string, given: unknown): Promise<number> {
  const options = parseOptions(FollowOptions.extend(TermOptions.shape), given);
  const body = termsOf(options);
  const corrects = Object.values(body).some((value) => value !== undefined);
  // An interrupted task goes on as soon as an engine runs.
  const isNeeded = ({ status, waiting }: Task): boolean =>
    corrects || status === "error" || status === "cancelled" || waiting?.kind === "key";
  return answerTask(name, { verb: "resume", body, isNeeded }, options);
}

export function cancelCommand(name: string, given: unknown): Promise<number> {
  return answerTask(name, { verb: "cancel" }, parseOptions(FollowOptions, given));
}
