import type { Installation } from "../commands/installation.ts";
import type { Watch } from "../core/autopilot/next-move.ts";
import type { ProjectState } from "../core/autopilot/state.ts";
import type { RunState } from "../core/state.ts";
import type { Claim } from "../ports/projects.ts";
import type { Branch } from "../ports/workspace.ts";
import {
  type EventBody,
  isOutage,
  isProblem,
  messageOf,
  type NewBlock,
  type ProjectEvent,
  type ProjectEventBody,
} from "../protocol/index.ts";
import { memoryBlobs } from "../support/memory.ts";
import type { EventsFor } from "./log.ts";

export async function branchOf(
  { repositoriesOf }: Installation,
  project: Pick<ProjectState, "owner" | "repo" | "branch">,
  signal: AbortSignal,
): Promise<Branch> {
  const repositories = await repositoriesOf(project.owner.id, memoryBlobs());
  return repositories.branch(project.repo, { branch: project.branch, signal });
}

/** One tick of one project: what it sees, and what it has done so far. */
export class Beat implements Watch {
  readonly now = Date.now();
  readonly awakeSince: number;
  readonly number: number;
  readonly events: ProjectEvent[] = [];
  /** Those that it has run into. */
  readonly blocks = new Map<string, NewBlock>();

  constructor(
    readonly installation: Installation,
    { number, awakeSince }: Claim,
    public project: ProjectState,
    readonly runs: Map<string, RunState>,
    readonly signal: AbortSignal,
  ) {
    this.number = number;
    this.awakeSince = awakeSince;
  }

  /** For events that a person's command could outdate. */
  async recordFor(eventsFor: EventsFor): Promise<void> {
    const { project, events } = await this.installation.autopilot.log.change(this.project, eventsFor, this.number);
    this.project = project;
    this.events.push(...events);
  }

  record(...bodies: ProjectEventBody[]): Promise<void> {
    return this.recordFor(() => bodies);
  }

  /** False when the run has moved since it was judged. */
  async append(run: RunState, ...bodies: EventBody[]): Promise<boolean> {
    const outcome = await this.installation.log.append(run, bodies, null);
    if (typeof outcome !== "string") this.runs.set(run.id, outcome);
    return typeof outcome !== "string";
  }

  branch(): Promise<Branch> {
    return branchOf(this.installation, this.project, this.signal);
  }

  block(block: Pick<NewBlock, "key" | "kind" | "message"> & Partial<NewBlock>): void {
    this.blocks.set(block.key, { role: "orchestrator", about: null, taskId: null, ...block });
  }

  /** A step that fails is a block, and keeps no other step from its turn. */
  async attempt(key: string, deed: string, step: () => Promise<void>): Promise<void> {
    try {
      await step();
    } catch (error) {
      if (isOutage(error) || (isProblem(error) && error.code === "not_found")) throw error;
      const isExpected = isProblem(error) || this.signal.aborted;
      if (!isExpected && !this.project.blocks.has(key))
        this.installation.logger.fault(error, `Project ${this.project.id}`);
      const cause = isExpected ? messageOf(error) : "The server met a fault of its own. Its log says more.";
      this.block({ key, kind: "project", message: `The autopilot can't ${deed}. ${cause}` });
    }
  }
}
