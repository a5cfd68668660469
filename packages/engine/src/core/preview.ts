import { MAX_PAGES, type PreviewSettings } from "../protocol/index.ts";
import type { RunState } from "./state.ts";

/** The repository's server comes before the plan's, and the pages of both count. */
export function previewOf({ prepared, plan }: RunState): PreviewSettings & { pages: string[] } {
  const [own, planned] = [prepared?.settings.preview, plan?.preview];
  const { command, port } = own?.command ? own : { ...planned, ...own };
  return { command, port, pages: [...new Set([...(own?.pages ?? []), ...(planned?.pages ?? [])])].slice(0, MAX_PAGES) };
}
