import { type RunState, required } from "../core/state.ts";
import { titleOf } from "../core/task-view.ts";
import type { Proof } from "../protocol/index.ts";
import type { EffectContext } from "../runtime/effect-context.ts";
import { standingProof } from "./standing-proof.ts";

function commitMessage({ options, work }: RunState, { verdict, checks }: Proof): string {
  const evidence = checks.map(({ command, passed }) => `- ${titleOf(command)}: ${passed ? "passed" : "failed"}`);
  const paragraphs = [titleOf(options.task), work?.summary.trim(), [`Proof: ${verdict}`, ...evidence].join("\n")];
  return paragraphs.filter(Boolean).join("\n\n").replaceAll("\0", "");
}

export async function deliverAction({ state, resources, record, signal }: EffectContext): Promise<void> {
  const proof = standingProof(state);
  if (!proof) return record.commit({ type: "action_ended", outcome: "unproven" });
  const done = { type: "action_ended", outcome: "delivered" } as const;
  const project = await resources.project(state);
  // A branch that was delivered before must follow the change even when that has become empty.
  if (!project.base.origin || (state.files.size === 0 && state.branch === null)) return record.commit(done);

  const branch = `proofloop/${state.name}`;
  const { commit } = await project.deliver({
    branch,
    checkpoint: state.files,
    message: commitMessage(state, proof),
    taskId: state.id,
    time: required(state.visit, "visit").at,
    signal,
  });
  return record.commit({ type: "branch_delivered", branch, commit }, done);
}
