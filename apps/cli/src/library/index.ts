import { EventEmitter } from "node:events";
import {
  type AgentState,
  LoopChange,
  LoopProgress,
  MAX_LOOP_AGENTS,
  Problem,
  parseInput,
  type Task,
  Text,
} from "@proofloop/engine/protocol";
import { DEFAULT_TEAM } from "@proofloop/engine/team-file";
import { takeTurns } from "@proofloop/engine/turns";
import { z } from "zod";
import { findLoopFolder } from "../loop/folder.ts";
import { detached, SavedLoop } from "../loop/saved.ts";
import { type Registration, withRegistered } from "../loop/team.ts";
import { LoopSettings, newLoop, type Wishes } from "../loop/wishes.ts";
import type * as Face from "./library.d.ts";
import { goLive, type LiveLoop } from "./live.ts";
import { createMirror } from "./mirror.ts";
import { readRegistration } from "./registration.ts";

const Options = z.strictObject({ ...LoopSettings.shape, repo: z.string().optional(), team: z.string().optional() });

type Start = Pick<Wishes, "goal" | "from" | "progress">;

/** Of an earlier loop, only memory is of use to a new goal. The rest was added after it. */
function progressAfter(earlier: SavedLoop, { agents }: LoopProgress): LoopProgress {
  const afresh = (agent: AgentState): AgentState => ({
    ...agent,
    goals: agent.goals.filter((goal) => goal !== earlier.goal),
    tasks: earlier.task.status === "complete" ? agent.tasks.filter(({ status }) => status === "open") : [],
    interactions: [],
    unanswered: [],
    turns: 0,
  });
  return {
    agents: Object.fromEntries(Object.values(agents).map((agent) => [agent.name, afresh(agent)])),
    queue: [],
    handOffs: 0,
  };
}

class AgentCore extends EventEmitter<{ change: [Face.ChangeEvent]; notice: [string] }> {
  readonly #mirror = createMirror((event) => this.emit("change", event));
  readonly #registered = new Map<string, Registration>();
  #repo = ".";
  /** The latest loop, as it came to rest. */
  #latest: SavedLoop | null = null;
  #isChangedAtRest = false;
  #isRunning = false;
  #live: LiveLoop | null = null;
  /** One thing at a time, so that no change falls between a loop's start or end and the mirror. */
  readonly #inTurn = takeTurns();

  get agents(): Record<string, AgentState> {
    return structuredClone(this.#mirror.progress.agents);
  }

  registerAgent(name: string, options: Face.AgentOptions = {}): AgentState {
    this.#requireRest("register an agent");
    const agent = { ...this.#registered.get(name), ...readRegistration(name, options) };
    if (new Set([...Object.keys(this.#mirror.progress.agents), name]).size > MAX_LOOP_AGENTS)
      throw new Problem("too_large", `A team may have ${MAX_LOOP_AGENTS} agents. Register fewer.`);
    this.#registered.set(name, agent);
    this.#mirror.seat(agent);
    return this.agents[name] as AgentState;
  }

  addMemory = (agent: string, text: string): Promise<void> => this.#change({ kind: "add_memory", agent, text });
  removeMemory = (agent: string, text: string): Promise<void> => this.#change({ kind: "remove_memory", agent, text });
  addGoal = (agent: string, text: string): Promise<void> => this.#change({ kind: "add_goal", agent, text });
  removeGoal = (agent: string, text: string): Promise<void> => this.#change({ kind: "remove_goal", agent, text });
  addTask = (agent: string, title: string): Promise<void> => this.#change({ kind: "add_task", agent, title });
  updateTask = (id: number, change: object): Promise<void> => this.#change({ ...change, kind: "update_task", id });
  removeTask = (id: number): Promise<void> => this.#change({ kind: "remove_task", id });

  async run(goal: string, options: Face.LoopOptions = {}): Promise<Task> {
    parseInput(Text, goal, "The goal");
    return this.#work(options, () => {
      const { progress } = this.#mirror;
      return { goal, progress: this.#latest ? progressAfter(this.#latest, progress) : progress };
    });
  }

  async resume(snapshot: Face.Snapshot | null = null, options: Face.LoopOptions = {}): Promise<Task | null> {
    if (snapshot?.goal !== "") {
      const given = snapshot && parseInput(SavedLoop, snapshot, "The snapshot");
      return this.#work(options, () => ({
        from: given ?? (this.#isChangedAtRest ? this.#atRest() : undefined),
        progress: this.#mirror.progress,
      }));
    }
    this.#requireRest("restore a snapshot");
    await this.#inTurn(async () => {
      this.#mirror.become(parseInput(LoopProgress, snapshot, "The snapshot"));
      this.#latest = null;
      this.#isChangedAtRest = false;
    });
    return null;
  }

  pause(): Promise<void> {
    return this.#inTurn(async () => this.#live?.pause());
  }

  snapshot(): Promise<SavedLoop> {
    return this.#inTurn(async () => structuredClone((await this.#live?.save()) ?? this.#atRest()));
  }

  #atRest(): SavedLoop {
    const { progress } = this.#mirror;
    if (this.#latest) return this.#isChangedAtRest ? detached({ ...this.#latest, ...progress }) : this.#latest;
    const team = withRegistered({ name: DEFAULT_TEAM, agents: [] }, [...this.#registered.values()]);
    return { ...newLoop({ team, teamFingerprint: null }, { settings: {} }), ...progress };
  }

  #requireRest(deed: string): void {
    if (this.#isRunning)
      throw new Problem("conflict", `A loop is running. To ${deed}, call pause() and wait for its task first.`);
  }

  #change(given: unknown): Promise<void> {
    return this.#inTurn(async () => {
      const change = parseInput(LoopChange, given, "The change");
      if (this.#live) return this.#live.change(change);
      this.#mirror.change(change);
      this.#isChangedAtRest = this.#latest !== null;
    });
  }

  async #work(options: Face.LoopOptions, start: () => Start): Promise<Task> {
    const { repo = this.#repo, team, ...settings } = parseInput(Options, options, "An option");
    this.#requireRest("start another");
    this.#isRunning = true;
    try {
      const live = await this.#inTurn(async () => {
        const folder = await findLoopFolder(repo);
        const wishes = { ...start(), team, settings, registered: [...this.#registered.values()] };
        this.#live = await goLive(folder, wishes, { mirror: this.#mirror, note: (text) => this.emit("notice", text) });
        this.#repo = folder.repo;
        return this.#live;
      });
      return await live.atRest.finally(() => this.#inTurn(() => this.#comeToRest(live)));
    } finally {
      this.#isRunning = false;
    }
  }

  async #comeToRest(live: LiveLoop): Promise<void> {
    this.#live = null;
    this.#isChangedAtRest = false;
    this.#latest = await live.close();
    this.#mirror.become(this.#latest);
  }
}

export const agentCore: typeof Face.agentCore = new AgentCore();
