import { type RunState, required } from "../core/state.ts";
import type { Project, Repositories } from "../ports/workspace.ts";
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
  hasWorkspace(): boolean;
  close(): Promise<void>;
}

interface Lifetime {
  signal: AbortSignal;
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

export function createResources(repositories: () => Promise<Repositories>, lifetime: Lifetime): Resources {
  let openProject: Promise<Project> | null = null;
  let openBench: Promise<Bench> | null = null;

  function project(state: RunState): Promise<Project> {
    const { base, settings } = required(state.prepared, "project");
    openProject ??= repositories().then(({ open }) => open(base, async () => settings));
    return openProject.then((opened) => reportingSandboxes(opened, lifetime));
  }

  async function createBench(state: RunState): Promise<Bench> {
    const overlay = new Map([...state.files].map(([path, { after }]) => [path, after]));
    const workspace = await (await project(state)).openWorkspace(overlay, lifetime.signal);
    return new Bench(workspace, state);
  }

  return {
    repositories,
    project,
    adopt(adopted) {
      openProject = Promise.resolve(adopted);
    },
    async bench(state) {
      openBench ??= createBench(state);
      const bench = await openBench;
      await bench.follow(state);
      return bench;
    },
    hasWorkspace: () => openBench !== null,
    async close() {
      // One that failed to open has already failed the effect that asked for it.
      const [bench, opened] = await Promise.all([openBench?.catch(() => null), openProject?.catch(() => null)]);
      openBench = null;
      openProject = null;
      try {
        await bench?.workspace.close();
      } finally {
        await opened?.close();
      }
    },
  };
}
