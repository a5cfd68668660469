import { randomUUID } from "node:crypto";
import type { Task } from "@proofloop/engine/protocol";
import { z } from "zod";
import type { ApiClient } from "../api-client.ts";
import { readTask } from "./read.ts";

const Started = z.object({ id: z.string() });

/** It always has a key, so that a start whose answer is lost can be sent again. */
export async function startTask(
  client: ApiClient,
  body: object,
  { path = "/agent/task", idempotencyKey = randomUUID() }: { path?: string; idempotencyKey?: string } = {},
): Promise<Task> {
  return readTask(client, (await client.json(Started, path, { body, idempotencyKey })).id);
}
