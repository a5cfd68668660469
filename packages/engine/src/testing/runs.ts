import { randomUUID } from "node:crypto";
import { type Belonging, type EventBody, TaskOptions, type Workflow } from "../protocol/index.ts";

const ONE_ACTION: Workflow = {
  name: "one-action",
  start: "deliver",
  on_message: "deliver",
  steps: { deliver: { action: "deliver", label: "Delivering", status: "verifying", progress: 0, next: "end" } },
  agents: {},
  partials: {},
};

/** The first event of a run that no other run shares an id or a name with. */
export function runStarted({
  owner = "owner",
  workflow = ONE_ACTION,
  options = {},
  belonging = {},
}: {
  owner?: string;
  workflow?: Workflow;
  options?: Partial<TaskOptions>;
  belonging?: Partial<Belonging>;
} = {}): Extract<EventBody, { type: "run_started" }> {
  const id = randomUUID();
  return {
    type: "run_started",
    id,
    name: `run-${id}`,
    owner,
    workflow,
    options: TaskOptions.parse({ task: "Make sum add", ...options }),
    model: { ref: { provider: "anthropic", id: "claude-sonnet-5-6" }, rates: null, ownKey: null },
    belonging: { batchId: null, ref: null, afterId: null, ...belonging },
  };
}
