import { loadWorkflow } from "../../context/workflow-files.ts";
import type { Card, EventBody, PlanStep, Protocol, RunEvent, TaskOptions, Team } from "../../protocol/index.ts";
import { runStarted } from "../../testing/runs.ts";
import { decide } from "../decide.ts";
import type { Effect } from "../effects.ts";
import { settle } from "../settle.ts";
import { currentAgent, type RunState, required } from "../state.ts";
import { laneOf } from "./state.ts";

const workflow = await loadWorkflow("/nowhere", "swarm");
const USAGE = { input: 10, cacheRead: 0, cacheWrite: 0, output: 10 };

export const ENDED: EventBody = { type: "tool_ended", result: { text: "Done.", isError: false } };

export function card(name: string, fields: Partial<Card> = {}): Card {
  return { name, type: name, capabilities: [], constraints: [], languages: [], specialties: [], ...fields };
}

export function step(id: string, fields: Partial<PlanStep> = {}): PlanStep {
  return { id, title: id, files: [], risk: "low", ...fields };
}

export function calling(name: string | null, usage = USAGE): EventBody {
  const blocks = name === null ? [] : [{ type: "tool_call", id: "call", name, arguments: "{}" } as const];
  return { type: "model_replied", reply: { blocks, stop: "complete", usage, cost: null } };
}

/** The events of an effect that only tells an agent something. Null for any other. */
export function telling(effect: Effect, state: RunState): EventBody[] | null {
  if (effect.kind === "tell") {
    const heard = effect.reason === "mail" ? state.lane?.run.swarm?.mail.length : state.messages.length;
    const counts = effect.reason === "mail" || effect.reason === "message";
    return [{ type: "input_added", reason: effect.reason, text: "News.", ...(counts && { heard }) }];
  }
  if (effect.kind !== "brief") return null;
  const { name, remembers } = currentAgent(state);
  const start: EventBody[] =
    remembers && state.conversations.has(name) ? [] : [{ type: "conversation_started", system: "", tools: [] }];
  return [...start, { type: "input_added", reason: "brief", text: "Brief." }];
}

interface Setting {
  team?: Partial<Team>;
  options?: Partial<TaskOptions>;
  protocols?: Protocol[];
}

/** A swarm with no world around it, which starts from a saved plan. The test plays the effects. */
export class PaperSwarm {
  state: RunState;
  readonly log: RunEvent[];
  now = 0;

  constructor(steps: PlanStep[], { team, options, protocols }: Setting = {}) {
    const agents = [card("any", { capabilities: ["*"] })];
    const settings = { setup: null, checks: [], timeoutSeconds: 1, image: null, hosts: [], env: {}, deny: [] };
    const prepared = {
      base: { origin: null, commit: null, branch: null, author: { name: "", email: "" } },
      settings: { ...settings, source: "none" as const },
      sandbox: "none" as const,
      notices: [],
      protocols,
      team: { name: "paper", max_agents: 10, conflicts: "escalate" as const, lock_seconds: 60, agents, ...team },
      plan: { summary: "", steps, risks: [] },
    };
    const started = runStarted({ workflow, options: { mode: "execute", ...options } });
    ({ state: this.state, events: this.log } = settle(null, [started, { type: "project_prepared", prepared }], 0));
  }

  lane(id: string): RunState {
    return laneOf(this.state, id);
  }

  append(lane: string | undefined, ...bodies: EventBody[]): void {
    const tagged = bodies.map((body) => ({ lane, ...body }));
    const { state, events } = settle(this.state, tagged, this.now);
    this.state = state;
    this.log.push(...events);
  }

  effectsOf(id: string): Effect[] {
    return decide(this.state).filter(({ lane }) => lane === id);
  }

  /** Tells a lane's agent all that is due. */
  brief(id: string): void {
    for (;;) {
      const [effect] = this.effectsOf(id);
      const events = effect && telling(effect, this.lane(id));
      if (!events) return;
      this.append(id, ...events);
    }
  }

  /** One turn of a lane's agent, in which it calls a tool that gives these events. */
  turn(id: string, tool: string, ...events: EventBody[]): void {
    this.brief(id);
    this.append(id, calling(tool));
    this.append(id, ...events);
  }

  submit(id: string): void {
    const submission = { tool: "submit_work" as const, input: { summary: "", claims: [] } };
    this.turn(id, "submit_work", { type: "tool_ended", result: { text: "", isError: false }, submission });
  }

  finish(id: string): void {
    this.submit(id);
    for (const outcome of ["passed", "merged"]) this.append(id, { type: "action_ended", outcome });
  }

  /** Lets the time pass until a lane's timer rings. */
  ring(id: string): void {
    const { at, event } = required(
      this.effectsOf(id).find((effect) => effect.kind === "timer"),
      "timer",
    );
    this.now = at;
    this.append(id, event);
  }
}
