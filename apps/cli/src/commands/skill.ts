import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isAtRest, Problem, SkillOptions, Task } from "@proofloop/engine/protocol";
import { z } from "zod";
import type { ApiClient } from "../api-client.ts";
import { type Session, withEngine } from "../engine/session.ts";
import { hasPerson, readLine } from "../follow/ask.ts";
import { latestEventId } from "../follow/events.ts";
import { createTaskProgress, type TaskProgress } from "../follow/progress.ts";
import { parseOptions, readText, TermOptions, termsOf } from "../options.ts";
import { findTask } from "../runs/read.ts";
import { startTask } from "../runs/start.ts";
import { readRecord, requireFree, SkillFolder } from "../skill/folder.ts";
import { followBuild } from "../skill/follow.ts";

const Shared = TermOptions.extend({ dir: z.string().optional(), json: z.boolean().optional() });
const Tags = z.string().transform((tags) => tags.split(",").filter((tag) => tag.trim() !== ""));
const NewOptions = Shared.extend({
  ...SkillOptions.shape,
  tags: Tags.pipe(SkillOptions.shape.tags.unwrap()).optional(),
});
const ResumeOptions = Shared.extend({
  submit: z.boolean().optional(),
  anyway: z.boolean().optional(),
  back: z.string().optional(),
});

async function subjectOf(text: string | undefined, { purpose, description }: SkillOptions): Promise<string> {
  if (text !== undefined) return readText(text, "The text");
  const asked = (): Promise<string | undefined> =>
    readLine("What should the skill know? ", new AbortController().signal);
  const subject = (purpose || description || (hasPerson() ? await asked() : ""))?.trim();
  if (subject) return subject;
  throw new Problem(
    "invalid_input",
    'Say what the skill is about, as in: proofloop skill new "How we check freight invoices"',
  );
}

/** `act` gives the id of the last event that is not to be shown. */
async function sitAt(
  session: Session,
  task: Task,
  { root, progress, json, editor }: { root: string; progress: TaskProgress; json?: boolean; editor?: string },
  act: (folder: SkillFolder) => Promise<number> = async () => 0,
): Promise<number> {
  const isUsual = root === resolve(String(task.skill));
  const goOn = `proofloop skill resume ${task.name}${isUsual ? "" : ` --dir ${JSON.stringify(root)}`}`;
  await requireFree(root, task.id);
  const folder = new SkillFolder(session.engine.client, task.id, root, await readRecord(root));
  await folder.saveRecord();
  const after = await act(folder);
  session.wayBack = `\`${goOn}\` goes on with it.`;
  return followBuild(session, task, { folder, progress, goOn, after, json, editor });
}

function withSitting(
  work: (session: Session, at: { progress: TaskProgress; editor?: string }) => Promise<number>,
): Promise<number> {
  const [progress, editor] = [createTaskProgress(process.stderr), process.env.VISUAL || process.env.EDITOR];
  progress.doing("Starting");
  return withEngine({ otherwise: "work", progress }, (session) => work(session, { progress, editor }));
}

/** `proofloop skill new`, and with `from` `proofloop skill refine`. Gives the exit code. */
export async function newSkillCommand(text: string | undefined, given: unknown): Promise<number> {
  const options = parseOptions(NewOptions, given);
  const skill = SkillOptions.parse(options);
  const body = { task: await subjectOf(text, skill), workflow: "skill", skill, ...termsOf(options) };
  if (options.dir) await requireFree(resolve(options.dir), null);
  return withSitting(async (session, at) => {
    const task = await startTask(session.engine.client, body);
    const usual = resolve(String(task.skill));
    const root = resolve(options.dir ?? (existsSync(usual) ? `${usual}-${task.name}` : usual));
    return sitAt(session, task, { ...at, root, json: options.json });
  });
}

async function buildMeant(
  client: ApiClient,
  name: string | undefined,
  dir: string | undefined,
): Promise<{ task: Task; root: string }> {
  const here = await readRecord(resolve(dir ?? "."));
  const meant = name ?? here?.taskId;
  if (meant === undefined)
    throw new Problem("invalid_input", "This folder holds no skill build. Name its task, or its folder with --dir.");
  const task = await findTask(client, meant);
  if (task.skill === undefined)
    throw new Problem(
      "invalid_input",
      `${task.name} builds no skill. \`proofloop resume ${task.name}\` goes on with it.`,
    );
  return { task, root: resolve(dir ?? (here?.taskId === task.id ? "." : task.skill)) };
}

function stepOf(task: Task, options: z.infer<typeof ResumeOptions>): [verb: string, body: object] | null {
  const { submit, anyway, back } = options;
  if (back !== undefined && (submit || anyway)) throw new Problem("invalid_input", "Give either --back or --submit.");
  if (back !== undefined) return ["skill/back", { step: back }];
  if (submit || anyway) return ["approve", { anyway, waitingId: task.waiting?.id }];
  if (task.status === "error" || task.waiting?.kind === "key") return ["resume", termsOf(options)];
  if (options.budget || options.maxCost)
    throw new Problem("invalid_input", "A budget can be changed only once it is spent. Leave it out.");
  return options.model ? ["model", { model: options.model }] : null;
}

export function resumeSkillCommand(name: string | undefined, given: unknown): Promise<number> {
  const options = parseOptions(ResumeOptions, given);
  return withSitting(async (session, at) => {
    const { client } = session.engine;
    const { task, root } = await buildMeant(client, name, options.dir);
    const step = stepOf(task, options);
    return sitAt(session, task, { ...at, root, json: options.json }, async (folder) => {
      await folder.sync({ mayPush: isAtRest(task.status) });
      const after = await latestEventId(client, task.id);
      if (step) await client.json(Task, `/agent/task/${task.id}/${step[0]}`, { body: step[1] });
      return after;
    });
  });
}
