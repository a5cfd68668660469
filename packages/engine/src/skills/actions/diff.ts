import type { ToolOutcome } from "../../ports/tools.ts";
import { success } from "../../tools/results.ts";
import { contentOf, describeChange } from "../../workspace/index.ts";
import { isWithin, type Scene } from "./action.ts";

const MAX_FILES = 100;
const MAX_CHARACTERS = 36_000;

/** From the checkpoint, so it has new files too, and nothing that delivery would leave out. */
export async function showChange({ input, state, project: { blobs }, tool }: Scene): Promise<ToolOutcome> {
  const isWanted = isWithin(input);
  const changes = [...state.files.values()].filter(({ path }) => isWanted(path));
  const files = changes.sort((one, other) => (one.path < other.path ? -1 : 1)).slice(0, MAX_FILES);
  const diffs: string[] = [];
  let room = Math.min(MAX_CHARACTERS, tool.resultCharacters * 0.8);
  for (const { path, before, after } of files) {
    const { diff } = describeChange(path, await contentOf(before, blobs), await contentOf(after, blobs));
    // A diff that was asked for alone is shown however long it is, and cut as any result is.
    if (diff.length > room && files.length > 1) continue;
    room -= diff.length;
    diffs.push(diff);
  }
  const values = { input, files, total: changes.length, unshown: changes.length - diffs.length };
  return success(tool.note("skill_diff", { ...values, diff: diffs.join("").trimEnd() }));
}
