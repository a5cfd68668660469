import { existsSync, realpathSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { z } from "zod";
import { isObject } from "../models/json.ts";
import { BUILT_IN_EXECUTOR, type ExecutorChoice, Line, Name, Problem } from "../protocol/index.ts";
import { npmPackageOf } from "../support/npm-package.ts";
import { PRESETS } from "./presets.ts";

const Declaration = z.strictObject({
  protocol: z.enum(["claude-code", "acp"]).default("acp"),
  command: z
    .string({ error: `is needed for any executor but ${[...PRESETS.keys()].join(" and ")}` })
    .pipe(Line)
    .refine(
      (command) => isAbsolute(command) || !command.includes("/"),
      "must be a name on the PATH or an absolute path",
    ),
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.string()).default({}),
  mounts: z.array(Line.refine(isAbsolute, "must be an absolute path")).default([]),
});
type Declaration = z.infer<typeof Declaration>;

/** `claude-code, opencode=/opt/opencode` */
function fromList(text: string): [string, object][] {
  return text.split(",").flatMap((item) => {
    const [name, command] = item.split(/=(.*)/).map((part) => part.trim());
    return name ? [[name, command ? { command } : {}]] : [];
  });
}

function withPresets(value: unknown): unknown {
  if (typeof value !== "string" && !isObject(value)) return value;
  const entries = (typeof value === "string" ? fromList(value) : Object.entries(value)).map(([given, fields]) => {
    const name = given.toLowerCase();
    const preset = PRESETS.get(name);
    if (!preset || !isObject(fields)) return [name, fields];
    return [name, { ...preset, ...fields, ...(isObject(fields.env) && { env: { ...preset.env, ...fields.env } }) }];
  });
  return Object.fromEntries(entries);
}

/** The operator's PROOFLOOP_EXECUTORS. */
export const ExecutorSettings = z.preprocess(
  withPresets,
  z
    .record(Name, Declaration)
    .refine(
      (all) => !(BUILT_IN_EXECUTOR in all),
      `must not declare ${BUILT_IN_EXECUTOR}, which is Proofloop's own agent`,
    ),
);

/** `command` is the program's real path, and `mounts` are all that a sandbox must see of the host to run it. */
export interface Executor extends Declaration {
  name: string;
  /** Why it can't run on this machine, and the fix. */
  fault: string | null;
}
export type Executors = ReadonlyMap<string, Executor>;

function locate(name: string, declared: Declaration, folders: string[]): Executor {
  const { command, mounts } = declared;
  const found = (isAbsolute(command) ? [command] : folders.map((folder) => join(folder, command))).find(existsSync);
  const missing = found ? mounts.find((path) => !existsSync(path)) : command;
  if (!found || missing) {
    const cause = `The executor ${name} needs ${missing}, which ${isAbsolute(missing ?? "") ? "does not exist" : "is not on the PATH"}.`;
    const fault = `${cause} Install it, or give its path in PROOFLOOP_EXECUTORS, and start Proofloop again.`;
    return { ...declared, name, mounts: [], fault };
  }
  const program = realpathSync(found);
  const npmPackage = npmPackageOf(program);
  return { ...declared, name, command: program, mounts: [npmPackage ?? program, ...mounts], fault: null };
}

export function locateExecutors(declared: z.infer<typeof ExecutorSettings>, env: NodeJS.ProcessEnv): Executors {
  const folders = (env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return new Map(Object.entries(declared).map(([name, each]) => [name, locate(name, each, folders)]));
}

function undeclared(executors: Executors, name: string): string {
  const known = [BUILT_IN_EXECUTOR, ...executors.keys()].join(", ");
  return `There is no executor "${name}" here, only: ${known}. The operator adds one with PROOFLOOP_EXECUTORS.`;
}

/** For a task's body. Whether the program is installed is for the worker to find, which may be another machine. */
export function requireDeclared(executors: Executors, choice: ExecutorChoice = {}): void {
  const stranger = (typeof choice === "string" ? [choice] : Object.values(choice))
    .map((name) => name.toLowerCase())
    .find((name) => name !== BUILT_IN_EXECUTOR && !executors.has(name));
  if (stranger) throw new Problem("invalid_input", undeclared(executors, stranger));
}

export function requireExecutor(executors: Executors, name: string): Executor {
  const executor = executors.get(name);
  if (executor && !executor.fault) return executor;
  throw new Problem("executor_failed", `${executor?.fault ?? undeclared(executors, name)} Then resume the task.`);
}
