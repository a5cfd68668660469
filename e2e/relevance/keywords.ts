import { isCommon } from "../../packages/engine/src/context/relevance/words.ts";
import type { Project } from "../../packages/engine/src/ports/workspace.ts";

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/\w+/g) ?? [];
}

/** The baselines: the top 5 text files by how often they hold the task's words, and by how many of those they hold. */
export async function keywordSearch(project: Project, task: string): Promise<{ often: string[]; many: string[] }> {
  const wanted = [...new Set(wordsOf(task))].filter((word) => !isCommon(word));
  const pattern = new RegExp(`\\b(?:${wanted.join("|") || "(?!)"})\\b`, "g");
  const files = await Promise.all(
    [...project.files.keys()].map(async (path) => {
      const bytes = await project.read(path);
      const found = (bytes && !bytes.includes(0) && bytes.toString("latin1").toLowerCase().match(pattern)) || [];
      return { path, often: found.length, many: new Set(found).size };
    }),
  );
  const top = (by: "often" | "many"): string[] =>
    files
      .filter((file) => file[by] > 0)
      .sort((a, b) => b[by] - a[by])
      .slice(0, 5)
      .map(({ path }) => path);
  return { often: top("often"), many: top("many") };
}
