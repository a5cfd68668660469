import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import type { Cache } from "../ports/cache.ts";
import type { CommandResult, Sandbox } from "../ports/sandbox.ts";
import type { Overlay, Project, SetupOptions, WatchCommand, Workspace } from "../ports/workspace.ts";
import { CheckResult, firstFailureIn, type ProofRun, ProofRunName } from "../protocol/index.ts";
import { readTests } from "./runners/index.ts";
import { isFailure, nameOf, TestReport } from "./runners/report.ts";
import { installVerbosity, verbosely } from "./runners/verbose.ts";
import { SYMPTOMS, type Symptom, symptomOf } from "./symptoms.ts";

export interface LatestPart {
  passed?: { overlay: Overlay; run: Run };
}

export interface ProofContext {
  project: Project;
  cache: Cache;
  /** The latest run of the repository's checks on a part of a change. The last part's is the whole's run B. */
  latestPart?: LatestPart;
  watch(run: ProofRunName): WatchCommand;
  signal: AbortSignal;
}

/** A check's public result, with what only the verdict needs. */
const Check = z.object({ result: CheckResult, report: TestReport.nullable(), symptom: z.enum(SYMPTOMS).nullable() });
export type Check = z.infer<typeof Check>;

export const Run = z.object({ name: ProofRunName, failedSetup: CheckResult.nullable(), checks: z.array(Check) });
export type Run = z.infer<typeof Run>;

const KEPT_START = 4_000;
const KEPT_END = 12_000;
export const MAX_NAMES = 50;

export function publicRun({ name, failedSetup, checks }: Run): ProofRun {
  return { name, failedSetup, checks: checks.map(({ result }) => result) };
}

export function passes({ failedSetup, checks }: Run): boolean {
  return !failedSetup && checks.every(({ result }) => result.passed);
}

function plainOutput({ head, cutBytes, tail, end, refusedHosts }: CommandResult): string {
  const notes = [
    end === "interrupted" && "the sandbox's runner ended under this command",
    end === "disk_full" && "the workspace outgrew its size limit",
    refusedHosts.length > 0 && `the sandbox refused these hosts: ${refusedHosts.join(", ")}`,
  ];
  const cut = cutBytes > 0 ? `\n[${cutBytes} bytes cut]\n` : "";
  return stripVTControlCharacters(head + cut + tail) + notes.map((note) => (note ? `\n[${note}]` : "")).join("");
}

/** In a long list of passing tests, the first failure may be far from both ends. */
function excerpt(output: string, passed: boolean): string {
  if (output.length <= KEPT_START + KEPT_END) return output;
  const endStart = output.length - KEPT_END;
  const failure = passed ? -1 : firstFailureIn(output);
  const start = failure > KEPT_START / 2 && failure < endStart - KEPT_START ? failure - 500 : 0;
  const cut = (characters: number): string => (characters > 0 ? `\n[${characters} characters cut]\n` : "");
  const kept = output.slice(start, start + KEPT_START);
  return (cut(start) + kept + cut(endStart - start - KEPT_START) + output.slice(endStart)).toWellFormed();
}

function resultOf(command: string, ended: CommandResult, durationMs: number): CheckResult {
  const passed = ended.end === "exited" && ended.exitCode === 0;
  return {
    command,
    passed,
    exitCode: ended.end === "exited" ? ended.exitCode : null,
    output: excerpt(plainOutput(ended), passed),
    timedOut: ended.end === "timed_out",
    flaky: false,
    durationMs: Math.round(durationMs),
    tests: null,
    failing: [],
  };
}

function checkOf(result: CheckResult, report: TestReport | null, symptom: Symptom | null): Check {
  const failing = (report?.tests ?? []).filter(isFailure).map(nameOf).slice(0, MAX_NAMES);
  return { result: { ...result, tests: report?.totals ?? null, failing }, report, symptom };
}

interface Place extends SetupOptions {
  sandbox: Sandbox;
  timeoutMs: number;
}

/** Runs a check once. */
export async function attempt({ sandbox, timeoutMs, signal, watch }: Place, command: string): Promise<Check> {
  const watcher = await watch(command);
  const started = performance.now();
  let ended: CommandResult | undefined;
  try {
    ended = await sandbox.run({
      line: verbosely(command),
      timeoutMs,
      signal,
      onOutput: (piece) => watcher.output(piece),
    });
  } finally {
    await watcher.end(ended?.exitCode ?? null);
  }
  const result = resultOf(command, ended, performance.now() - started);
  // The workspace's path differs from run to run, and some runners put it in names.
  const output = plainOutput(ended).replaceAll(`${sandbox.root}/`, "");
  const report = readTests(output);
  const whole = report && { ...report, named: report.named && ended.cutBytes === 0 };
  return checkOf(result, whole, result.passed ? null : symptomOf(output, report));
}

/** Of two failing attempts, only the tests that failed in both are held against the code. */
function agreed(first: Check, second: Check): Check {
  if (!first.report || !second.report) return second;
  const failedFirst = new Set(first.report.tests.filter(isFailure).map(nameOf));
  const tests = second.report.tests.map((test) =>
    test.status === "failed" && !failedFirst.has(nameOf(test)) ? { ...test, status: "passed" as const } : test,
  );
  return tests.some(isFailure) ? checkOf(second.result, { ...second.report, tests }, second.symptom) : second;
}

async function runCheck(name: ProofRunName, place: Place, command: string): Promise<Check> {
  const first = await attempt(place, command);
  // Waiting out the limit again is worth it only where the verdict would rest on a slow moment.
  const acceptTimeout = first.result.timedOut && (name === "A" || name === "B");
  if (first.result.passed || acceptTimeout) return first;
  const second = await attempt(place, command);
  if (!second.result.passed) return agreed(first, second);
  return { ...second, result: { ...second.result, flaky: true, failing: first.result.failing } };
}

/** Makes a workspace ready for checks. Gives the setup's result if that failed. */
export async function setUp(
  project: Project,
  workspace: Workspace,
  options: SetupOptions,
): Promise<CheckResult | null> {
  const started = performance.now();
  const ended = await workspace.setUp(options);
  const setup = ended && resultOf(project.settings.setup ?? "", ended, performance.now() - started);
  if (setup && !setup.passed) return setup;
  await installVerbosity(workspace.sandbox, options.signal);
  return null;
}

/** Sets up a fresh workspace and runs every check in it. */
export async function performRun(context: ProofContext, name: ProofRunName, overlay: Overlay): Promise<Run> {
  const { project, signal } = context;
  const workspace = await project.openWorkspace(overlay, signal);
  try {
    const options = { signal, watch: context.watch(name) };
    const failedSetup = await setUp(project, workspace, options);
    if (failedSetup) return { name, failedSetup, checks: [] };
    const place = { ...options, sandbox: workspace.sandbox, timeoutMs: project.settings.timeoutSeconds * 1000 };
    const checks: Check[] = [];
    for (const command of project.settings.checks) checks.push(await runCheck(name, place, command));
    return { name, failedSetup: null, checks };
  } finally {
    await workspace.close();
  }
}
