// The process in which the operator's modules run. Only the worker that started it can reach it.
import { spawnSync } from "node:child_process";
import { basename, extname } from "node:path";
import { pathToFileURL } from "node:url";
import { z } from "zod";
import { describeIssues, HookPoint, type HookTerms, issuesOf, messageOf } from "../../protocol/index.ts";
import type { HookCall } from "../hook.ts";
import { listOf, MOST_HOOKS, POINTS, termsOf, writtenHook } from "../terms.ts";
import type { Order, Reply } from "./messages.ts";

type Run = (call: HookCall) => unknown;

const Written = writtenHook({
  on: z.enum(HookPoint.options, { error: `must be a point. ${POINTS}` }),
  run: z.custom<Run>((run) => typeof run === "function", "must be a function"),
});

/** The error of an import does not say where the syntax is wrong. */
function lineOf(error: unknown, file: string): string {
  const report =
    error instanceof SyntaxError ? spawnSync(process.execPath, ["--check", file], { encoding: "utf8" }).stderr : "";
  const text = `${report}${error instanceof Error ? error.stack : ""}`;
  const line = /^:(\d+)/.exec(text.split(basename(file))[1] ?? "")?.[1];
  return line ? ` (line ${line})` : "";
}

async function hooksIn(file: string): Promise<{ terms: HookTerms; run: Run }[]> {
  const exported: unknown = (await import(pathToFileURL(file).href)).default;
  const Hook = Written.transform(({ on, run, ...written }, check) => ({
    terms: termsOf(written, { on, name: basename(file, extname(file)) }, check),
    run,
  }));
  if (exported === undefined) throw "It has no default export. Export one hook, or a list of them.";
  const parsed = (Array.isArray(exported) ? listOf(Hook, MOST_HOOKS) : Hook).safeParse(exported);
  if (!parsed.success) throw `Its default export is not valid. ${describeIssues(issuesOf(parsed.error))}.`;
  return [parsed.data].flat();
}

async function obey(order: Order): Promise<Reply> {
  try {
    const hooks = await hooksIn(order.file);
    if (!("run" in order)) return { hooks: hooks.map(({ terms }) => terms) };
    const hook = hooks[order.run];
    // This process may have taken the place of one that read an earlier version of the file.
    if (hook?.terms.on !== order.call.point) return { failure: "Its file has changed since the task was taken up." };
    return { json: JSON.stringify(await hook.run(order.call)) ?? "null" };
  } catch (error) {
    return { failure: `${messageOf(error)}${lineOf(error, order.file)}` };
  }
}

process.on("message", (order: Order) => void obey(order).then((reply) => process.send?.(reply)));
// It leads a process group, so this ends whatever the modules have started too.
process.on("disconnect", () => process.kill(-process.pid, "SIGKILL"));
// A service manager signals every process at once, and a worker that drains still needs this one.
process.on("SIGTERM", () => {});
