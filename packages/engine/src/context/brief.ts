import { visitLimit } from "../core/budget.ts";
import { type RunState, required } from "../core/state.ts";
import type { ContextItem } from "../protocol/index.ts";
import { boundedDiff, LISTED_PATHS, withFailures } from "./evidence.ts";
import type { Shape } from "./fit.ts";
import { type BriefSources, MATERIAL_VALUES, shownMaterial } from "./shown-material.ts";

/** All that an agent's templates may print. `docs/workflows.md` explains each. */
export const BRIEF_VALUES = [
  "task",
  "answers",
  "messages",
  "returning",
  "outcome",
  "token_limit",
  ...MATERIAL_VALUES,
  "setup",
  "checks",
  "notices",
  "plan",
  "work",
  "review",
  "proof",
  "changed_files",
  "warnings",
  "diff",
  "diff_omits",
] as const;

interface Brief {
  values: Record<(typeof BRIEF_VALUES)[number], unknown>;
  /** What the values hold of the material. */
  items: ContextItem[];
}

export async function briefOf(state: RunState, sources: BriefSources, shape: Shape): Promise<Brief> {
  const { settings, notices } = required(state.prepared, "project");
  const { values, items } = shownMaterial(sources, shape);
  const changed = sources.prints("diff") || sources.prints("diff_omits") ? state.files : new Map();
  return {
    items,
    values: {
      ...values,
      task: state.options.task,
      answers: state.answers,
      messages: state.hearers.map((to, place) => ({ to, text: state.messages[place]?.text })),
      returning: false,
      outcome: state.visit?.from?.outcome ?? null,
      token_limit: visitLimit(state),
      setup: settings.setup,
      checks: settings.checks,
      notices,
      plan: state.plan,
      work: state.work,
      review: state.review,
      proof: state.proof && withFailures(state.proof, shape.share),
      changed_files: [...state.files.keys()].slice(0, LISTED_PATHS),
      warnings: state.warnings,
      ...(await boundedDiff(changed, sources.project, shape.share)),
    },
  };
}
