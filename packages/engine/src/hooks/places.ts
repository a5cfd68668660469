import type { Sandbox } from "../ports/sandbox.ts";
import type { BaseTree, Workspace } from "../ports/workspace.ts";
import type { EffectContext } from "../runtime/effect-context.ts";

const SCRIPTS = ".proofloop/hooks/";

/** Where a repository's commands run. */
export interface Place {
  /** Set up, with the hooks' scripts as the base commit has them. */
  enter(): Promise<Sandbox>;
  /** Gives the paths that the command has added to the change. */
  leave(): Promise<string[]>;
}

/** A file or a link in the place of one of the folder's parents counts too. */
export function isHookScript(path: string): boolean {
  return path.startsWith(SCRIPTS) || SCRIPTS.startsWith(`${path}/`);
}

/** All of them, since the log knows nothing of what setup, a verifier or a background process has written. */
export function putBaseScripts(workspace: Workspace, base: BaseTree, changed: string[] = []): Promise<void> {
  return workspace.restore(new Map(), [...changed, ...[...base.files.keys()].filter(isHookScript)]);
}

/** The change in a sandbox that no agent has been in. What is written there reaches nothing. */
export function cleanCopy({ state, resources, record, signal }: EffectContext): Place & { close(): Promise<void> } {
  let opening: Promise<Workspace> | undefined;
  let isSetUp = Boolean(state.baseline?.failedSetup);

  async function open(): Promise<Workspace> {
    const kept = [...state.files].filter(([path]) => !isHookScript(path));
    const overlay = new Map(kept.map(([path, { after }]) => [path, after]));
    return (await resources.project(state)).openWorkspace(overlay, signal);
  }

  return {
    async enter() {
      opening ??= open();
      const workspace = await opening;
      if (!isSetUp) await workspace.setUp({ signal, watch: record.watch("hook") });
      isSetUp = true;
      await putBaseScripts(workspace, await resources.project(state));
      return workspace.sandbox;
    },
    leave: async () => [],
    close: async () => (await opening?.catch(() => null))?.close(),
  };
}
