import { violationsOf } from "../conduct/index.ts";
import { totalTokens } from "../core/budget.ts";
import { pathsBetween } from "../core/checkpoints.ts";
import { type RunState, required } from "../core/state.ts";
import { limitOf } from "../core/swarm/cards.ts";
import { changesOf, currentUnit } from "../core/swarm/state.ts";
import { firingsFor } from "../core/triggers.ts";
import { checkPart } from "../proof/index.ts";
import type { Checkpoint, EventBody, UnitCheck } from "../protocol/index.ts";
import type { EffectContext } from "../runtime/effect-context.ts";
import { checkpointHash } from "../support/checkpoint-hash.ts";
import { filesWithMarkers } from "../workspace/index.ts";
import { proofContext } from "./prove.ts";

function repositoryChecks({ prepared }: RunState): string[] {
  return required(prepared, "project").settings.checks;
}

function ownChecks(state: RunState): string[] {
  const { checks = [] } = currentUnit(state).spec;
  // A protocol's facts, such as coverage, are read from the output of the repository's checks.
  const isMeasured = state.prepared?.protocols?.some(({ constraints }) => constraints.length > 0);
  return checks.length > 0 && !isMeasured ? checks : [...new Set([...checks, ...repositoryChecks(state)])];
}

export function failureEvents(state: RunState, check: UnitCheck): EventBody[] {
  const firings = check.checks.some(({ passed }) => !passed) ? firingsFor(state, "test_failure") : [];
  return [
    { type: "unit_checked", check },
    ...firings.map((firing) => ({ type: "trigger_fired", firing }) as const),
    { type: "action_ended", outcome: "failed" },
  ];
}

/** What is wrong with the unit's files, whatever the checks say. */
async function faultsOfFiles({ state, resources }: EffectContext): Promise<string[]> {
  const unit = currentUnit(state);
  const unlanded = new Set(pathsBetween(unit.origin, state.files));
  const own = new Map([...state.files].filter(([path]) => unlanded.has(path)));
  const marked = await filesWithMarkers(own, (await resources.project(state)).blobs);
  const [changed, limit] = [changesOf(unit, state).length, unit.card && limitOf(unit.card, "max_files")];
  return [
    ...(marked.length > 0 ? [`Conflict markers remain in ${marked.join(", ")}.`] : []),
    ...(limit !== null && changed > limit ? [`It changes ${changed} files, and its agent may change ${limit}.`] : []),
  ];
}

/** The unit by itself: its own checks, its card's limits and the protocols. */
export async function checkAction(context: EffectContext): Promise<void> {
  const { state, resources, record } = context;
  const [{ blobs }, ofFiles] = [await resources.project(state), await faultsOfFiles(context)];
  const { checks, faults: ofChecks } = await checkPart(await proofContext(context), state.files, ownChecks(state));
  const change = { steps: changesOf(currentUnit(state), state), checks, tokensUsed: totalTokens(state.usage), blobs };
  const violations = await violationsOf(state.prepared?.protocols ?? [], change);
  const blocks = violations.flatMap(({ severity, message }) => (severity === "hard" ? message : []));
  const faults = [...ofFiles, ...ofChecks, ...blocks];
  const passed = faults.length === 0;
  const check: UnitCheck = {
    stage: "own",
    passed,
    checkpoint: checkpointHash(state.files),
    checks,
    faults,
    violations,
  };
  if (!passed) return record.commit(...failureEvents(state, check));
  return record.commit({ type: "unit_checked", check }, { type: "action_ended", outcome: "passed" });
}

/** The repository's checks and those of the lanes' units, on the units merged with all that has landed. */
export async function checkMerged(context: EffectContext, merged: Checkpoint, lanes: RunState[]): Promise<UnitCheck> {
  const { state } = context;
  const { own } = currentUnit(state).checks;
  const checkpoint = checkpointHash(merged);
  // Where nothing has landed meanwhile, some have just run on these very files.
  const known = own?.passed && own.checkpoint === checkpoint ? own.checks : [];
  const due = [...new Set([...repositoryChecks(state), ...lanes.flatMap(ownChecks)])].filter(
    (command) => !known.some((check) => check.command === command),
  );
  const { checks, faults } = await checkPart(await proofContext(context), merged, due);
  const passed = faults.length === 0;
  return { stage: "integration", passed, checkpoint, checks: [...known, ...checks], faults, violations: [] };
}
