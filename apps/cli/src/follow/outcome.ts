import { hasEnded, type PublicEvent, type Task } from "@proofloop/engine/protocol";
import type { ReachedEngine } from "../engine/reach.ts";
import type { Session } from "../engine/session.ts";
import type { FollowOptions } from "../options.ts";
import { unfinishedTasks } from "../runs/read.ts";
import { describeOutcome } from "../runs/task-report.ts";
import { print, printableJson } from "../terminal.ts";
import { askPerson, hasPerson } from "./ask.ts";
import { exitCodeOf, followToRest } from "./events.ts";
import { nextSteps } from "./next-steps.ts";
import type { TaskProgress } from "./progress.ts";

interface Following extends FollowOptions {
  progress: TaskProgress;
  /** Only events after the one with this id are shown. Default: all. */
  after?: number;
  /** The command that goes on with the task. Default: `proofloop resume NAME`. */
  goOn?: string;
  onEvent?(event: PublicEvent): void | Promise<void>;
}

/** A command's engine signs no browser in by itself. Its link holds the token, so only a person is shown it. */
export function pageOf(engine: ReachedEngine, { id }: Task): string | null {
  if (engine.role === "server") return `${engine.client.url}/tasks/${id}`;
  return hasPerson() ? engine.signInLink(`/tasks/${id}`) : null;
}

/** An engine goes on with all that its data folder holds, which costs money that the person should hear of. */
export async function tellOfOtherTasks(
  engine: ReachedEngine,
  note: TaskProgress["note"],
  isOurs: (task: Task) => boolean,
): Promise<void> {
  if (!engine.isOwn) return;
  const names = (await unfinishedTasks(engine.client)).flatMap((task) => (isOurs(task) ? [] : task.name));
  if (names.length === 0) return;
  note(`Unfinished tasks go on too: ${names.join(", ")}. \`proofloop cancel NAME\` stops one.`);
}

/** The task on standard output, and what to type next on standard error. */
export async function tellOutcome(task: Task, { json, goOn }: Pick<Following, "json" | "goOn">): Promise<void> {
  await print(json ? printableJson(task) : describeOutcome(task).join("\n"));
  const steps = nextSteps(task, goOn);
  if (steps.length > 0) console.error(["", ...steps].join("\n"));
}

/**
 * Shows a task's progress until it ends, or waits for a person who isn't there to be asked. Then tells the outcome,
 * and gives the exit code.
 */
export async function followToOutcome(session: Session, start: Task, following: Following): Promise<number> {
  const { engine, signal } = session;
  const { progress, json, detach, goOn = `proofloop resume ${start.name}` } = following;
  if (detach) {
    await print(json ? printableJson(start) : start.name);
    return 0;
  }
  session.wayBack ??= `\`${goOn}\` goes on with it, and \`proofloop cancel ${start.name}\` ends it.`;
  const page = pageOf(engine, start);
  progress.note(`Task ${start.name}${page ? `: ${page}` : ""}`);
  await tellOfOtherTasks(engine, progress.note, ({ id }) => id === start.id);

  async function onEvent(event: PublicEvent): Promise<void> {
    progress.show(event);
    await following.onEvent?.(event);
  }
  for (let { after } = following; ; ) {
    progress.doing("Working");
    const { task, last } = await followToRest(engine.client, start.id, { after, signal, onEvent });
    progress.rest();
    after = last;
    const asks = !hasEnded(task.status) && !json && hasPerson();
    if (asks && (await askPerson(engine.client, task, { after, signal }))) continue;
    if (!json) progress.note("");
    await tellOutcome(task, { json, goOn });
    return exitCodeOf(task);
  }
}
