import { randomUUID } from "node:crypto";
import { access, constants, stat, writeFile } from "node:fs/promises";
import { dirname, extname, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Batch, BatchRequest, BriefBatch, counted, isProblem, messageOf, Problem } from "@proofloop/engine/protocol";
import { z } from "zod";
import type { ApiClient } from "../api-client.ts";
import { readBatchFile } from "../batch/file.ts";
import { createProgress, type Progress, tallyOf } from "../batch/progress.ts";
import { withEngine } from "../engine/session.ts";
import { tellOfOtherTasks } from "../follow/outcome.ts";
import { parseOptions } from "../options.ts";
import { currentCheckout } from "../repository.ts";
import { print, printableJson } from "../terminal.ts";

const POLL_MS = 500;
/** Each answer holds every task, so a large batch is asked for less often. */
const POLL_MS_PER_TASK = 10;

const Options = z.object({
  repo: z.string().min(1).optional(),
  concurrency: z.coerce.number({ error: "must be a number" }).pipe(BatchRequest.shape.concurrency.unwrap()).optional(),
  output: z
    .string()
    .regex(/.\.(csv|jsonl)$/i, "must name a file that ends in .csv or .jsonl")
    .optional(),
  idempotencyKey: z
    .string()
    .regex(/^[\x21-\x7e]{1,200}$/, "must be up to 200 ASCII characters with no spaces")
    .default(randomUUID),
  json: z.boolean().optional(),
  detach: z.boolean().optional(),
  dryRun: z.boolean().optional(),
});
const Started = z.object({ id: z.string(), taskIds: z.array(z.string()) });

/** Before the start, because the morning is too late to learn of it. */
async function checkOutput(output: string, file: string): Promise<void> {
  try {
    if (resolve(output) === resolve(file)) throw new Error("it is the file of tasks");
    const existing = await stat(output).catch(() => null);
    if (existing?.isDirectory()) throw new Error("it is a folder");
    await access(existing ? output : dirname(output), constants.W_OK);
  } catch (error) {
    throw new Problem("invalid_input", `Results can't go to ${output} (${messageOf(error)}). Give another --output.`);
  }
}

export async function follow(client: ApiClient, id: string, progress: Progress): Promise<BriefBatch> {
  for (;;) {
    const batch = await client.json(BriefBatch, `/batches/${id}?tasks=brief`);
    progress.show(batch);
    if (batch.done) return batch;
    await sleep(Math.max(POLL_MS, batch.tasks.length * POLL_MS_PER_TASK));
  }
}

function exitCodeOf({ tasks }: BriefBatch): number {
  if (tasks.some(({ status }) => status === "error" || status === "cancelled")) return 1;
  return tasks.every(({ status }) => status === "complete") ? 0 : 3;
}

/** `proofloop batch`. Gives the exit code. */
export async function batchCommand(file: string, given: unknown): Promise<number> {
  const { output, idempotencyKey, ...options } = parseOptions(Options, given);
  if (output) await checkOutput(output, file);
  const { request, explain } = await readBatchFile(file, options.repo ?? (await currentCheckout()));
  const body = { ...request, concurrency: options.concurrency ?? request.concurrency };
  const progress = createProgress(process.stderr);
  const homeless = body.tasks.filter(({ repo, after }) => repo === undefined && after === undefined).length;
  if (homeless > 0)
    progress.note(`With no repo, no --repo and no repository here, ${counted(homeless, "task")} will start empty.`);
  if (options.dryRun) {
    await print(printableJson({ ...body, tasks: body.tasks.map(({ anthropic_key, api_key, ...task }) => task) }));
    return 0;
  }

  return withEngine({ otherwise: options.detach ? "fail" : "work", progress }, async (session) => {
    const { engine } = session;
    const { client } = engine;
    const started = await client.json(Started, "/batches", { body, idempotencyKey }).catch((error: unknown) => {
      throw isProblem(error) && error.issues?.length ? explain(error.issues) : error;
    });
    session.wayBack = `To go on with the batch, repeat the command with --idempotency-key ${idempotencyKey}`;
    const page = engine.role === "server" ? `: ${client.url}/batches/${started.id}` : ".";
    progress.note(`Queued ${counted(started.taskIds.length, "task")}${page}`);
    if (options.detach) {
      await print(options.json ? printableJson(started) : started.id);
      return 0;
    }

    await tellOfOtherTasks(engine, progress.note, ({ batchId }) => batchId === started.id);
    const batch = await follow(client, started.id, progress);
    progress.rest();
    if (output) {
      const format = extname(output).slice(1).toLowerCase();
      await writeFile(output, await client.bytes(`/batches/${batch.id}/results?format=${format}`));
    }
    await print(options.json ? printableJson(await client.json(Batch, `/batches/${batch.id}`)) : tallyOf(batch));
    return exitCodeOf(batch);
  });
}
