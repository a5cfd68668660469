import { type RunState, required } from "../core/state.ts";
import { titleOf } from "../core/task-view.ts";
import type { EventBody, Proof } from "../protocol/index.ts";
import type { EffectContext } from "../runtime/effect-context.ts";
import { proveEdited } from "./prove.ts";
import { pullRequestBody, pullRequestTitle } from "./pull-request-text.ts";
import { standingProof } from "./standing-proof.ts";

function commitMessage({ options, work }: RunState, { verdict, checks }: Proof): string {
  const evidence = checks.map(({ command, passed }) => `- ${titleOf(command)}: ${passed ? "passed" : "failed"}`);
  const paragraphs = [titleOf(options.task), work?.summary.trim(), [`Proof: ${verdict}`, ...evidence].join("\n")];
  return paragraphs.filter(Boolean).join("\n\n").replaceAll("\0", "");
}

/** Nothing, unless the repository is on GitHub, has a commit to compare with, and there is a token. */
async function openPullRequest(
  { state, parts: { github }, signal }: EffectContext,
  { branch, commit, proof }: { branch: string; commit: string; proof: Proof },
): Promise<EventBody[]> {
  const { base } = required(state.prepared, "project");
  const repository = base.origin && base.commit ? github.repositoryAt(base.origin.location) : null;
  const found = repository && (await github.tokenOf(state.owner));
  if (!repository || !found) return [];
  const title = pullRequestTitle(state.options.task);
  const body = pullRequestBody(proof, { summary: state.work?.summary ?? "", commit });
  const proposal = { repository, head: branch, commit, base: base.branch, title, body };
  return [{ type: "pull_request_opened", pullRequest: await github.propose(found.token, proposal, signal) }];
}

/** An approval that came before the person's own edit was proved holds, unless the new proof gives them cause to look. */
async function deliverableProof(context: EffectContext): Promise<Proof | null> {
  const standing = standingProof(context.state);
  if (standing || !context.state.isEditedSinceProof) return standing;
  const proof = await proveEdited(context);
  return proof.verdict === "failed" || proof.verdict === "disputed" ? null : proof;
}

export async function deliverAction(context: EffectContext): Promise<void> {
  const { state, resources, record, signal } = context;
  const proof = await deliverableProof(context);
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
  // Recorded by itself, since the branch stays even if GitHub then refuses the pull request.
  if (commit !== state.deliveredCommit) await record.commit({ type: "branch_delivered", branch, commit });
  return record.commit(...(await openPullRequest(context, { branch, commit, proof })), done);
}
