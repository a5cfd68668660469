import { BriefBatch, counted, isProblem, MAX_BATCH_TASKS, Problem } from "@proofloop/engine/protocol";
import { z } from "zod";
import type { ApiClient } from "../../apps/cli/src/api-client.ts";
import type { Progress } from "../../apps/cli/src/batch/progress.ts";
import { copyOf, makeCopy } from "./copies.ts";
import type { Instance } from "./instances.ts";
import { openLedger, saveLedger } from "./ledger.ts";
import type { Options } from "./options.ts";

/** The server takes 16 MB. */
const MAX_BODY_BYTES = 15_000_000;
const Started = z.object({ id: z.string() });

interface Parts {
  client: ApiClient;
  progress: Progress;
  options: Options;
}

function taskOf(instance: Instance, { out, settings }: Options): object {
  const { instance_id, base_commit, problem_statement } = instance;
  return { ...settings, ref: instance_id, task: problem_statement, repo: copyOf(out, instance), branch: base_commit };
}

/** As many from the start as one batch holds. */
function nextBatch(instances: Instance[], options: Options): Instance[] {
  let bytes = 0;
  return instances.slice(0, MAX_BATCH_TASKS).filter((instance) => {
    bytes += Buffer.byteLength(JSON.stringify(taskOf(instance, options)));
    return bytes <= MAX_BODY_BYTES;
  });
}

async function send(
  instances: Instance[],
  idempotencyKey: string,
  { client, progress, options }: Parts,
): Promise<string> {
  for (const [place, instance] of instances.entries()) {
    progress.note(`[${place + 1}/${instances.length}] Fetching ${instance.instance_id}`);
    await makeCopy(instance, options);
  }
  const tasks = instances.map((instance) => taskOf(instance, options));
  const body = { title: "Evaluation", concurrency: options.concurrency, tasks };
  const { id } = await client.json(Started, "/batches", { body, idempotencyKey }).catch((error: unknown) => {
    const issue = isProblem(error) ? error.issues?.[0] : undefined;
    const instance = instances[Number(issue?.path.split(".")[1])];
    if (!issue || !instance) throw error;
    throw new Problem("invalid_input", `The server refused the task of line ${instance.line}: ${issue.message}`);
  });
  progress.note(`Queued ${counted(tasks.length, "task")}: ${client.url}/batches/${id}`);
  return id;
}

/** Queues the instances that no earlier run has, and gives the ids of all the batches. */
export async function submit(instances: Instance[], parts: Parts): Promise<string[]> {
  const { client, options } = parts;
  const ledger = await openLedger(options);
  let left = instances;
  for (let place = 0; place < ledger.batches.length || left.length > 0; place++) {
    if (place === ledger.batches.length) {
      // The key is known before the batch is sent, so one whose answer was lost is found again and not made again.
      ledger.batches.push(await send(nextBatch(left, options), `eval-${ledger.id}-${place}`, parts));
      await saveLedger(options.out, ledger);
    }
    const { tasks } = await client
      .json(BriefBatch, `/batches/${ledger.batches[place]}?tasks=brief`)
      .catch((error: unknown) => {
        if (!isProblem(error) || error.code !== "invalid_input") throw error;
        const fix = "Use the server and the token that it was started with, or give another --out.";
        throw new Problem("invalid_input", `${client.url} does not have the run in ${options.out}. ${fix}`);
      });
    const sent = new Set(tasks.map(({ ref }) => ref));
    left = left.filter(({ instance_id }) => !sent.has(instance_id));
  }
  return ledger.batches;
}
