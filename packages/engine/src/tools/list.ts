import type { ToolContext } from "../ports/tools.ts";
import type { ToolInput } from "../protocol/index.ts";
import { explainFailure, locate, visibleNames } from "./paths.ts";
import { type Finished, success } from "./results.ts";

const MAX_NAMES = 500;

export async function list(input: ToolInput<"list">, context: ToolContext): Promise<Finished> {
  const place = await locate(input.path ?? ".", context);
  if ("result" in place) return place;
  const names = await visibleNames(place, context);
  if ("failure" in names) return explainFailure(place, names, context);
  if (names.length === 0) return success(context.note("tool_list_empty", { path: place.path }));
  const shown = names.slice(0, MAX_NAMES);
  if (names.length > MAX_NAMES) shown.push(context.note("tool_list_more", { more: names.length - MAX_NAMES }));
  return success(shown.join("\n"));
}
