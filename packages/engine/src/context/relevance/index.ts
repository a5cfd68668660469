import type { Project } from "../../ports/workspace.ts";

/** The few text files of the base commit that a task most likely concerns, the likeliest first. */
export async function relevantFiles(_project: Project, _task: string): Promise<string[]> {
  return [];
}
