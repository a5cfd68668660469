import { baseline } from "../proof/baseline.ts";
import { type ProofContext, prove, resolveSettings } from "../proof/index.ts";
import { type AuditOrder, type Finding, Problem, type Regression, startOf } from "../protocol/index.ts";
import { advance } from "../runtime/checkpoint-events.ts";
import type { EffectContext } from "../runtime/effect-context.ts";
import { memoryCache } from "../support/memory.ts";
import { proofContext } from "./prove.ts";

const BREAKS: Finding["kind"][] = ["check_fails", "setup_fails"];
const DISPUTES: Finding["kind"][] = ["base_tests_fail", "failures_ignored", "tests_removed", "tests_skipped"];
const OUTPUT_CHARACTERS = 3000;
const NAMED_TESTS = 5;

/** With a cache of its own, so that a check which has gone bad by itself fails on the good commit too. */
function withChecks(context: ProofContext, checks: string[]): ProofContext {
  const project = { ...context.project, settings: { ...context.project.settings, checks } };
  return { ...context, project, cache: memoryCache() };
}

/** A command that fails on the good commit and names no tests can show no regression. */
async function withTellingChecks(context: ProofContext, commands: string[]): Promise<ProofContext> {
  const whole = withChecks(context, commands);
  const { checks } = await baseline(whole);
  const telling = checks.flatMap(({ result }) => (result.passed || result.failing.length > 0 ? result.command : []));
  return telling.length === commands.length ? whole : withChecks(context, telling);
}

async function regressionAt(
  context: ProofContext,
  commit: string,
  { heedsDisputes }: AuditOrder,
): Promise<Regression | null> {
  const { findings, runs } = await prove(context, advance(new Map(), await context.project.changesIn(commit)));
  const found = findings.filter(({ kind }) => BREAKS.includes(kind) || (heedsDisputes && DISPUTES.includes(kind)));
  if (found.length === 0) return null;
  const sentences = found.map(({ message, tests }) =>
    tests[0] ? `${message} Tests: ${tests.slice(0, NAMED_TESTS).join("; ")}.` : message,
  );
  const [before, ...after] = runs;
  const shows = (command: string): boolean => found.some(({ message }) => message.includes(`\`${command}\``));
  const failures = after.flatMap(({ name, failedSetup, checks }) => (name === "D" ? [] : (failedSetup ?? checks)));
  return {
    commit,
    reason: startOf(sentences.join(" "), OUTPUT_CHARACTERS),
    commands: before?.checks.flatMap(({ command, passed }) => (passed && shows(command) ? command : [])) ?? [],
    output:
      failures
        .find(({ passed, command }) => !passed && shows(command))
        ?.output.slice(-OUTPUT_CHARACTERS)
        .toWellFormed() ?? "",
  };
}

/** Halves the commits until the first bad one is left. */
async function trace(context: ProofContext, order: AuditOrder): Promise<Regression | null> {
  const { commits } = order;
  let [good, bad] = [-1, commits.length - 1];
  let regression = await regressionAt(context, String(commits[bad]), order);
  while (regression && bad - good > 1) {
    const middle = Math.floor((good + bad) / 2);
    const found = await regressionAt(context, String(commits[middle]), order);
    if (found) [bad, regression] = [middle, found];
    else good = middle;
  }
  return regression;
}

/** Runs on a project's branch all that passed before its latest commits, and finds the one that broke it. */
export async function auditAction(context: EffectContext): Promise<void> {
  const order = context.state.errand?.duty.audit;
  if (!order) throw new Problem("execution_error", "Only the autopilot can start an audit. Choose another workflow.");
  const proving = await proofContext(context);
  const suite = order.suite ?? (await resolveSettings(proving.project, {})).checks;
  const commands = [...new Set([...suite, ...order.criteria])].filter((command) => !order.covered.includes(command));
  const regression = commands.length > 0 ? await trace(await withTellingChecks(proving, commands), order) : null;
  await context.record.commit(
    { type: "audit_recorded", audit: { commands, regression } },
    { type: "action_ended", outcome: regression ? "regressed" : "sound" },
  );
}
