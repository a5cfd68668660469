import type { RunState } from "../../core/state.ts";
import type { GitHub } from "../../ports/github.ts";
import type { ToolContext, ToolOutcome } from "../../ports/tools.ts";
import type { BaseTree, Project } from "../../ports/workspace.ts";

/** All that a skill may use. */
export interface Scene {
  /** The model's, so never to be trusted. Empty when it gave none. */
  input: string;
  tool: ToolContext;
  state: RunState;
  project: Project;
  github: GitHub;
  /** Those that Proofloop holds, of which none may enter a sandbox. */
  keys: readonly string[];
}

export interface Action {
  /** Such a skill is only for agents that have `bash`. */
  runsCommands: boolean;
  run(scene: Scene): Promise<ToolOutcome>;
}

/** The base commit with the change so far laid over it. */
export function presentTree({ project, state }: Scene): BaseTree {
  const files = new Map(project.files);
  for (const [path, { after }] of state.files) {
    if (after) files.set(path, after);
    else files.delete(path);
  }
  return {
    files,
    async read(path) {
      const change = state.files.get(path);
      return change ? change.after && project.blobs.get(change.after.blob) : project.read(path);
    },
  };
}

/** For an `input` that names a file or folder. An empty one stands for the whole repository. */
export function isWithin(input: string): (path: string) => boolean {
  const place = input.replace(/^\.(\/|$)|\/+$/g, "");
  return (path) => place === "" || path === place || path.startsWith(`${place}/`);
}
