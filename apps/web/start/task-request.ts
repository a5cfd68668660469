import {
  OnGuard,
  REVIEW_HUNK_SECONDS,
  type Routing,
  RoutingPolicy,
  SwarmOptions,
  type TaskRequest,
} from "@proofloop/engine/protocol";
import { limitsOf, linesOf, textOf } from "../client/form-values.ts";

export const APPROACHES = {
  plan: { label: "Plan first", hint: "Waits until you approve the plan.", options: { mode: "plan" } },
  execute: { label: "Execute", hint: "Plans, then goes on without asking.", options: { mode: "execute" } },
  quick: {
    label: "Quick",
    hint: "One agent, for a small change.",
    options: { mode: "execute", workflow: "quick" },
  },
  swarm: { label: "Swarm", hint: "Many agents, for a large feature.", options: { workflow: "swarm" } },
  loop: {
    label: "Loop",
    hint: "A team works until it signs off.",
    options: { mode: "execute", workflow: "loop" },
  },
} as const;
export type Approach = keyof typeof APPROACHES;

function routingOf(form: FormData): Routing | undefined {
  const policy = RoutingPolicy.optional().parse(textOf(form, "policy"));
  if (form.get("on_outage") === "stay") return { policy, fallbacks: [] };
  return policy && { policy };
}

function swarmOf(form: FormData): Pick<TaskRequest, "mode" | "swarm"> {
  const agents = textOf(form, "max_agents");
  const swarm = SwarmOptions.parse({
    delegation: form.get("delegation"),
    max_agents: agents && Number(agents),
    conflicts: textOf(form, "conflicts"),
    // Untrimmed, since YAML may start with indentation.
    team: form.get("team") || undefined,
    plan: form.get("plan") || undefined,
  });
  return { swarm, mode: swarm.delegation === "ask" || form.has("plan_waits") ? "plan" : "execute" };
}

/** The start form's fields as a task's body. A blank field is left out, so that the server's default holds. */
export function taskRequestOf(form: FormData, approach: Approach): Partial<TaskRequest> & { task: string } {
  const task = textOf(form, "task");
  if (!task) throw new Error("Describe the task first.");
  return {
    task,
    repo: textOf(form, "repo"),
    branch: textOf(form, "branch"),
    model: textOf(form, "model"),
    routing: routingOf(form),
    setup: textOf(form, "setup"),
    checks: linesOf(form, "checks"),
    uncommitted: form.has("uncommitted"),
    on_guard: OnGuard.parse(form.get("on_guard")),
    review: true,
    hunk_seconds: REVIEW_HUNK_SECONDS,
    ...limitsOf(form),
    ...APPROACHES[approach].options,
    ...(approach === "swarm" && swarmOf(form)),
    ...(approach === "loop" && { loop: { team: textOf(form, "team") } }),
  };
}
