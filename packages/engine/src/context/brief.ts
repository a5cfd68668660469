import { skillValue } from "../builder/brief.ts";
import { visitLimit } from "../core/budget.ts";
import { type RunState, required } from "../core/state.ts";
import { changesOf, unitOf } from "../core/swarm/state.ts";
import type { Checkpoint, ContextItem } from "../protocol/index.ts";
import { boundedDiff, LISTED_PATHS, withFailures } from "./evidence.ts";
import type { Shape } from "./fit.ts";
import { loopValue } from "./loop-brief.ts";
import { type BriefSources, MATERIAL_VALUES, shownMaterial } from "./shown-material.ts";
import { swarmValues } from "./swarm-brief.ts";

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
  "protocols",
  "swarm",
  "unit",
  "loop",
  "skill",
] as const;

interface Brief {
  values: Record<(typeof BRIEF_VALUES)[number], unknown>;
  /** What the values hold of the material. */
  items: ContextItem[];
}

/** In a lane, what other units have landed is no part of the change at hand. */
function changeOf(state: RunState): Checkpoint {
  const unit = unitOf(state);
  const own = unit && new Set(changesOf(unit, state).map(({ path }) => path));
  return own ? new Map([...state.files].filter(([path]) => own.has(path))) : state.files;
}

export async function briefOf(state: RunState, sources: BriefSources, shape: Shape): Promise<Brief> {
  const { settings, notices, protocols = [] } = required(state.prepared, "project");
  const { values, items } = shownMaterial(sources, shape);
  const changed = sources.prints("diff") || sources.prints("diff_omits") ? changeOf(state) : new Map();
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
      changed_files: [...changeOf(state).keys()].slice(0, LISTED_PATHS),
      warnings: state.warnings,
      protocols: protocols.filter(({ constraints }) => constraints.length > 0),
      loop: loopValue(state, shape.share),
      skill: sources.prints("skill") ? await skillValue(state, sources.project.blobs) : null,
      ...swarmValues(state, shape.share),
      ...(await boundedDiff(changed, sources.project, shape.share)),
    },
  };
}
