import { isUtf8 } from "node:buffer";
import { join } from "node:path";
import { Batch, type Task } from "@proofloop/engine/protocol";
import type { ApiClient } from "../../apps/cli/src/api-client.ts";
import type { Instance } from "./instances.ts";
import { writeWhole } from "./ledger.ts";

interface Summary {
  instances: number;
  patches: number;
  statuses: Record<string, number>;
  verdicts: Record<string, number>;
  tokens: number;
  /** In US dollars. Null when any task's is unknown. */
  cost: number | null;
}

function tally(names: string[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const name of names) counts[name] = (counts[name] ?? 0) + 1;
  return counts;
}

function resultOf(task: Task, patch: Buffer): object {
  const lossy = isUtf8(patch) ? [] : ["The patch is not UTF-8, so its copy in the predictions may not apply."];
  return {
    instance_id: task.ref,
    task_id: task.id,
    model: task.model,
    status: task.status,
    verdict: task.proof?.verdict ?? null,
    waiting: task.waiting?.kind ?? null,
    error: task.error ? { code: task.error.code, message: task.error.message } : null,
    tokens: task.tokensUsed,
    cost: task.cost,
    notices: [...task.notices, ...lossy],
  };
}

/** Every instance gets a prediction, which is the work so far, however its task came to rest. */
export async function writeResults(
  client: ApiClient,
  { instances, batches, out }: { instances: Instance[]; batches: string[]; out: string },
): Promise<Summary> {
  const byInstance = new Map<string | null, Task>();
  for (const id of batches) {
    for (const task of (await client.json(Batch, `/batches/${id}`)).tasks) byInstance.set(task.ref, task);
  }
  const tasks = instances.flatMap(({ instance_id }) => byInstance.get(instance_id) ?? []);
  const rows: { task: Task; patch: Buffer }[] = [];
  for (const task of tasks) rows.push({ task, patch: await client.bytes(`/agent/task/${task.id}/patch`) });

  // The harness files its reports under this name, so it is one for the whole run, whichever models took over.
  const model_name_or_path = `proofloop/${tasks[0]?.model}`;
  const files = {
    "predictions.jsonl": rows.map(({ task, patch }) => ({
      instance_id: task.ref,
      model_name_or_path,
      model_patch: patch.toString(),
    })),
    "results.jsonl": rows.map(({ task, patch }) => resultOf(task, patch)),
  };
  for (const [name, lines] of Object.entries(files)) {
    await writeWhole(join(out, name), lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
  }
  const summary = {
    instances: tasks.length,
    patches: rows.filter(({ patch }) => patch.length > 0).length,
    statuses: tally(tasks.map(({ status }) => status)),
    verdicts: tally(tasks.map(({ proof }) => proof?.verdict ?? "none")),
    tokens: tasks.reduce((sum, { tokensUsed }) => sum + tokensUsed, 0),
    cost: tasks.reduce<number | null>((sum, { cost }) => (sum === null || cost === null ? null : sum + cost), 0),
  };
  await writeWhole(join(out, "summary.json"), `${JSON.stringify(summary, null, 2)}\n`);
  return summary;
}
