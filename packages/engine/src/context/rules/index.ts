import type { BaseTree } from "../../ports/workspace.ts";
import type { FileFault } from "../../protocol/index.ts";

export interface Rules {
  /** Those that always hold, then those that hold for the given paths, the nearest last. */
  rules: { path: string; text: string }[];
  /** Those that an agent reads when their description fits what it does. */
  onRequest: { path: string; description: string }[];
  faults: FileFault[];
}

export async function loadRules(_tree: BaseTree, _paths: readonly string[]): Promise<Rules> {
  return { rules: [], onRequest: [], faults: [] };
}
