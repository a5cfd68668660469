import type { ToolContext } from "../ports/tools.ts";
import type { ToolInput } from "../protocol/index.ts";
import { explainFailure, isOffLimits, locate, type Place, refuseOffLimits } from "./paths.ts";
import { type Finished, failure, success } from "./results.ts";

const MAX_MATCHES = 100;

export async function search(input: ToolInput<"search">, context: ToolContext): Promise<Finished> {
  const place = await locate(input.path ?? ".", context);
  if ("result" in place) return place;
  const refusal = await refuseTarget(place, context);
  if (refusal) return refusal;
  const { sandbox, path } = place;
  const found = await sandbox.search({
    pattern: input.pattern,
    path,
    glob: input.glob || null,
    maxMatches: MAX_MATCHES,
  });
  if ("error" in found) return failure(context, "tool_search_failed", { message: found.error.trim() });

  const lines = found.matches
    .filter((match) => !isOffLimits(match.path, context))
    .map(({ path, line, text, cutCharacters: cut }) => {
      const match = `${path}:${line}:${text}`;
      return cut > 0 ? `${match} ${context.note("tool_line_cut", { cut })}` : match;
    });
  if (found.more) lines.push(context.note("tool_search_more"));
  return success(lines.length > 0 ? lines.join("\n") : context.note("tool_search_none"));
}

/** The path may be missing, or a link to a denied file, whose matches would carry the link's name. */
async function refuseTarget(place: Place, context: ToolContext): Promise<Finished | null> {
  if (place.path === ".") return null;
  const found = await place.sandbox.read(place.path, { maxBytes: context.limits.fileBytes, link: "follow" });
  if (!("failure" in found)) return refuseOffLimits(found.path, context);
  return found.failure === "is_folder" || found.failure === "too_large" ? null : explainFailure(place, found, context);
}
