import type { Skill } from "../registry.ts";
import type { Action } from "./action.ts";
import { runChecks, runLinters } from "./checks.ts";
import { cloneForReference } from "./clone.ts";
import { describeBranch, describeCommit, describePullRequest } from "./delivery.ts";
import { checkDependencies } from "./dependencies.ts";
import { showChange } from "./diff.ts";
import { scanCode } from "./scan.ts";

const ACTIONS = new Map<string, Action>([
  ["git:clone", { runsCommands: true, run: cloneForReference }],
  ["git:branch", { runsCommands: true, run: describeBranch }],
  ["git:commit", { runsCommands: true, run: describeCommit }],
  ["git:pr", { runsCommands: false, run: describePullRequest }],
  ["git:diff", { runsCommands: false, run: showChange }],
  ["testing:run", { runsCommands: true, run: runChecks }],
  ["testing:lint", { runsCommands: true, run: runLinters }],
  ["analysis:scan", { runsCommands: false, run: scanCode }],
  ["analysis:deps", { runsCommands: true, run: checkDependencies }],
]);

/** A nearer skill with a built-in one's name takes the place of its action too. */
export function actionOf({ name, source }: Skill): Action | null {
  return (source === "built-in" && ACTIONS.get(name)) || null;
}
