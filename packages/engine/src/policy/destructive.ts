import { shortened } from "../protocol/index.ts";
import { destroysData } from "./database-commands.ts";
import { deletesMainBranch, forcesPush } from "./git-commands.ts";
import { type RemovalRules, removesWork } from "./removal.ts";
import { type Call, textOf } from "./shell/calls.ts";
import { readLine } from "./shell/read-line.ts";

const MAX_QUOTED_CHARACTERS = 200;

const HARMS = {
  removal: "removes, by force, files that aren't known to be git-ignored and inside the workspace",
  forced_push: "is a forced push, which can overwrite commits on the remote",
  branch_deletion: "can delete the base branch or the main branch",
  data_loss: "drops or deletes data in a database",
  too_involved: "is nested too deeply, or expands to too much, to be checked",
};

export interface Destructive {
  kind: keyof typeof HARMS;
  /** The one command of the line that was caught. */
  part: string;
  /** A sentence for a person. */
  reason: string;
}

interface Rules extends RemovalRules {
  baseBranch: string | null;
}

/** The first destructive command in a line for bash. It reads the line and runs nothing of it. */
export async function findDestructive(command: string, rules: Rules): Promise<Destructive | null> {
  const line = await readLine(command);
  if (!line) return describe("too_involved", command);
  for (const call of line.calls) {
    const kind = await harmOf(call, rules);
    if (kind) return describe(kind, textOf(call.words).trim());
  }
  return null;
}

async function harmOf(call: Call, rules: Rules): Promise<Destructive["kind"] | null> {
  if (forcesPush(call)) return "forced_push";
  if (deletesMainBranch(call, rules.baseBranch)) return "branch_deletion";
  if (destroysData(call)) return "data_loss";
  return (await removesWork(call, rules)) ? "removal" : null;
}

function describe(kind: Destructive["kind"], text: string): Destructive {
  const part = shortened(text, MAX_QUOTED_CHARACTERS);
  return { kind, part, reason: `The command "${part}" ${HARMS[kind]}.` };
}
