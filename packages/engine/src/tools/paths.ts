import { posix } from "node:path";
import type { FileFailure, Sandbox } from "../ports/sandbox.ts";
import type { ToolContext } from "../ports/tools.ts";
import { nearestNames } from "./nearest.ts";
import { type Finished, failure } from "./results.ts";

export interface Place {
  sandbox: Sandbox;
  /** Relative to the workspace, which is itself `.`. */
  path: string;
}

/** Turns the path that a model sent into one that the sandbox takes, unless it is off limits. */
export async function locate(sent: string, context: ToolContext): Promise<Place | Finished> {
  if (/[\0\p{Surrogate}]/u.test(sent)) return failure(context, "tool_path_invalid");
  const sandbox = await context.sandbox();
  const path = posix.relative(sandbox.root, posix.resolve(sandbox.root, sent)) || ".";
  if (path === ".." || path.startsWith("../")) return failure(context, "tool_path_outside", { path: sent });
  return refuseOffLimits(path, context) ?? { sandbox, path };
}

export function refuseOffLimits(path: string, context: ToolContext): Finished | null {
  if (isInGitFolder(path)) return failure(context, "tool_path_git", { path });
  if (path !== "." && context.isDenied(path)) return failure(context, "tool_path_denied", { path });
  return null;
}

export function isOffLimits(path: string, context: ToolContext): boolean {
  return isInGitFolder(path) || context.isDenied(path);
}

function isInGitFolder(path: string): boolean {
  return /(^|\/)\.git(\/|$)/i.test(path);
}

/** A folder's visible names in order, folders first and with a final `/`. */
export async function visibleNames(place: Place, context: ToolContext): Promise<string[] | { failure: FileFailure }> {
  const listed = await place.sandbox.list(place.path);
  if ("failure" in listed) return listed;
  const names = listed.entries
    .map(({ name, kind }) => (kind === "folder" ? `${name}/` : name))
    .filter((name) => !isOffLimits(posix.join(place.path, name), context))
    .sort();
  return [...names.filter((name) => name.endsWith("/")), ...names.filter((name) => !name.endsWith("/"))];
}

export async function explainFailure(
  place: Place,
  fault: { failure: FileFailure; size?: number },
  context: ToolContext,
): Promise<Finished> {
  const near = fault.failure === "missing" ? await nearPaths(place, context) : [];
  return failure(context, `tool_path_${fault.failure}`, { path: place.path, size: fault.size ?? null, near });
}

/** Names like the first part of the path that doesn't exist. */
async function nearPaths({ sandbox, path }: Place, context: ToolContext): Promise<string[]> {
  if (path === ".") return [];
  const parent = { sandbox, path: posix.dirname(path) };
  const names = await visibleNames(parent, context);
  if ("failure" in names) return nearPaths(parent, context);
  return nearestNames(posix.basename(path), names).map((name) => posix.join(parent.path, name));
}
