import { type RunState, required } from "../core/state.ts";
import { laneOf } from "../core/swarm/state.ts";
import { createMcpPool, type McpPool } from "../mcp/pool.ts";
import { Desk } from "../outside/desk.ts";
import type { Project, Repositories } from "../ports/workspace.ts";
import type { LatestPart } from "../proof/index.ts";
import type { SandboxKind } from "../protocol/index.ts";
import { Bench } from "./bench.ts";

/** What one lease has open. Each part opens on first use. */
export interface Resources {
  repositories(): Promise<Repositories>;
  project(state: RunState): Promise<Project>;
  /** Takes over a project that is already open. */
  adopt(project: Project): void;
  /** With its files as `state` has them. */
  bench(state: RunState): Promise<Bench>;
  /** Changes no file of one that is open, so it may be asked for while a tool runs. */
  benchAsItIs(state: RunState): Promise<Bench>;
  /** After a tool call that was cut off, and may have left files half changed. */
  spoilBench(): Promise<void>;
  hasBench(): boolean;
  /** Here or in a lane. */
  hasWorkspace(): boolean;
  mcp: McpPool;
  desk: Desk;
  /** Ends the outside agents whose turns are over, here and in every lane. */
  dismissExecutors(state: RunState): Promise<void>;
  latestPart: LatestPart;
  /** A lane has a workspace and MCP servers of its own, on the same project. */
  ofLane(id: string): Resources;
  closeLanes(isSpent: (id: string) => boolean): Promise<void>;
  close(): Promise<void>;
}

interface Lifetime {
  signal: AbortSignal;
  /** Those that no file may gain. */
  keys(): Promise<string[]>;
  /** Hears what each workspace really runs in, before any command does. A restart or a failed pull can change that. */
  onSandbox(kind: SandboxKind): Promise<void>;
}

function reportingSandboxes(project: Project, { onSandbox }: Lifetime): Project {
  return {
    ...project,
    async openWorkspace(overlay, signal) {
      const workspace = await project.openWorkspace(overlay, signal);
      await onSandbox(workspace.sandbox.kind).catch(async (error: unknown) => {
        await workspace.close();
        throw error;
      });
      return workspace;
    },
  };
}

export function createResources(
  repositories: () => Promise<Repositories>,
  lifetime: Lifetime,
  run?: Resources,
): Resources {
  const lanes = new Map<string, Resources>();
  const closings = new Set<Promise<void>>();
  let openProject: Promise<Project> | null = null;
  let openBench: Promise<Bench> | null = null;
  const mcp = createMcpPool();
  const desk = new Desk();

  function project(state: RunState): Promise<Project> {
    if (run) return run.project(state);
    const { base, settings } = required(state.prepared, "project");
    openProject ??= repositories().then(({ open }) => open(base, async () => settings));
    return openProject.then((opened) => reportingSandboxes(opened, lifetime));
  }

  async function createBench(state: RunState): Promise<Bench> {
    const overlay = new Map([...state.files].map(([path, { after }]) => [path, after]));
    const workspace = await (await project(state)).openWorkspace(overlay, lifetime.signal);
    return new Bench(workspace, state, lifetime.keys);
  }

  function benchAsItIs(state: RunState): Promise<Bench> {
    // A shell's failure to open it must not decide the matter for the next shell, or for the agent.
    openBench ??= createBench(state).catch((error: unknown) => {
      openBench = null;
      throw error;
    });
    return openBench;
  }

  async function closeLanes(isSpent: (id: string) => boolean): Promise<void> {
    for (const [id, lane] of lanes) {
      if (!isSpent(id)) continue;
      lanes.delete(id);
      const closing = lane.close().finally(() => closings.delete(closing));
      closings.add(closing);
    }
    await Promise.all(closings);
  }

  const resources: Resources = {
    latestPart: run?.latestPart ?? {},
    closeLanes,
    ofLane(id) {
      const lane = lanes.get(id) ?? createResources(repositories, lifetime, resources);
      lanes.set(id, lane);
      return lane;
    },
    benchAsItIs,
    repositories,
    project,
    adopt(adopted) {
      openProject = Promise.resolve(adopted);
    },
    async bench(state) {
      const bench = await benchAsItIs(state);
      await bench.follow(state);
      return bench;
    },
    spoilBench: async () => (await openBench?.catch(() => null))?.spoil(),
    hasBench: () => openBench !== null,
    hasWorkspace: () => openBench !== null || [...lanes.values()].some((lane) => lane.hasWorkspace()),
    mcp,
    desk,
    async dismissExecutors(state) {
      const taken = [...lanes].filter(([id, lane]) => lane.desk.session && state.swarm?.lanes.has(id));
      await Promise.all([desk.keepFor(state), ...taken.map(([id, lane]) => lane.desk.keepFor(laneOf(state, id)))]);
    },
    async close() {
      await Promise.all([mcp.close(), desk.clear()]);
      // One that failed to open has already failed the effect that asked for it.
      const [bench, opened] = await Promise.all([openBench?.catch(() => null), openProject?.catch(() => null)]);
      openBench = null;
      openProject = null;
      try {
        await Promise.all([bench?.workspace.close(), closeLanes(() => true)]);
      } finally {
        await opened?.close();
      }
    },
  };
  return resources;
}
