import { readFile } from "node:fs/promises";
import { messageOf, OnGuard, Problem } from "@proofloop/engine/protocol";
import { z } from "zod";
import { type Session, withEngine } from "../engine/session.ts";
import { followToOutcome } from "../follow/outcome.ts";
import { createTaskProgress, type TaskProgress } from "../follow/progress.ts";
import { findLoopFolder } from "../loop/folder.ts";
import { type HeldLoop, holdLoop } from "../loop/hold.ts";
import { parseSaved, type SavedLoop } from "../loop/saved.ts";
import { writeDefaultTeam } from "../loop/team.ts";
import { LoopSettings } from "../loop/wishes.ts";
import { parseOptions, readText, TermOptions, termsOf } from "../options.ts";
import { readTask } from "../runs/read.ts";
import { print, printableJson } from "../terminal.ts";

const GO_ON = "proofloop loop";

const Options = z.object({
  ...TermOptions.shape,
  ...LoopSettings.pick({ review: true, uncommitted: true }).shape,
  onGuard: OnGuard.optional(),
  repo: z.string().min(1).default("."),
  team: z.string().min(1).optional(),
  from: z.string().min(1).optional(),
  init: z.boolean().optional(),
  json: z.boolean().optional(),
});

async function readSaved(path: string): Promise<SavedLoop> {
  const bytes = await readFile(path).catch((error: unknown) => {
    throw new Problem("invalid_input", `${path} can't be read (${messageOf(error)}). Give --from a state file.`);
  });
  return parseSaved(bytes, path);
}

async function follow(session: Session, held: HeldLoop, progress: TaskProgress, json?: boolean): Promise<number> {
  const { client } = session.engine;
  const launching = held.launch(client);
  session.pause = async () => (await launching.catch(() => null))?.bringToRest();
  const running = await launching;
  if (!running) {
    const { task } = held.saved;
    progress.note(`The loop ${task.name} is signed off already. Start another with \`${GO_ON} "GOAL"\`.`);
    if (json) await print(printableJson(task));
    return 0;
  }
  const { id, after, keeper } = running;
  session.wayBack = `\`${GO_ON}\` goes on with it.`;
  const following = { progress, json, after, goOn: GO_ON, onEvent: keeper.see };
  return followToOutcome(session, await readTask(client, id), following);
}

/** `proofloop loop`. Gives the exit code. */
export async function loopCommand(goal: string | undefined, given: unknown): Promise<number> {
  const options = parseOptions(Options, given);
  const { init, from, team, review, uncommitted, json } = options;
  if ([goal, init, from].filter((wish) => wish !== undefined).length > 1)
    throw new Problem("invalid_input", "Give only one of a goal, --init and --from.");
  const folder = await findLoopFolder(options.repo);
  if (init) {
    const files = await writeDefaultTeam(folder);
    const lines = files.map(({ path, isNew }) => `${isNew ? "Wrote" : "Kept your"} ${path}`);
    await print(json ? printableJson(files) : lines.join("\n"));
    return 0;
  }

  const wishes = {
    goal: goal === undefined ? undefined : await readText(goal, "The goal"),
    from: from === undefined ? undefined : await readSaved(from),
    team,
    settings: { ...termsOf(options), review, uncommitted, on_guard: options.onGuard },
  };
  const progress = createTaskProgress(process.stderr);
  const held = await holdLoop(folder, wishes, progress.note);
  progress.doing("Starting");
  return withEngine({ otherwise: "work", progress }, (session) => follow(session, held, progress, json)).finally(
    held.release,
  );
}
