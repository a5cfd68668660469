import type { ToolOutcome } from "../../ports/tools.ts";
import { success } from "../../tools/results.ts";
import { wholeDiffs } from "../../workspace/index.ts";
import { isWithin, type Scene } from "./action.ts";

const MAX_FILES = 100;
const MAX_CHARACTERS = 36_000;

/** From the checkpoint, so it has new files too, and nothing that delivery would leave out. */
export async function showChange({ input, state, project: { blobs }, tool }: Scene): Promise<ToolOutcome> {
  const isWanted = isWithin(input);
  const changes = [...state.files.values()].filter(({ path }) => isWanted(path));
  const files = changes.sort((one, other) => (one.path < other.path ? -1 : 1)).slice(0, MAX_FILES);
  // A diff that was asked for alone is shown however long it is, and cut as any result is.
  const room = files.length > 1 ? Math.min(MAX_CHARACTERS, tool.resultCharacters * 0.8) : Number.POSITIVE_INFINITY;
  const { diff, paths } = await wholeDiffs(files, blobs, room);
  const total = changes.length;
  return success(tool.note("skill_diff", { input, files, total, unshown: total - paths.length, diff }));
}
