import { required } from "../core/state.ts";
import type { GitHubRepository } from "../ports/github.ts";
import { type EventBody, listed, Problem, type Proof } from "../protocol/index.ts";
import type { EffectContext } from "../runtime/effect-context.ts";
import { filesWithMarkers } from "../workspace/index.ts";
import { describeDelivery, proofLines } from "./commit-message.ts";
import { branchOf, pullRequestTarget } from "./delivery-ways.ts";
import { proveFiles } from "./prove.ts";
import { pullRequestBody, pullRequestTitle } from "./pull-request-text.ts";
import { standingProof } from "./standing-proof.ts";

const NAMED_FILES = 10;

interface Target {
  repository: GitHubRepository;
  token: string;
}

/** Null for no pull request. One that was asked for and can't be opened stops the delivery before anything is pushed. */
async function chosenTarget({ state, parts }: EffectContext): Promise<Target | null> {
  if (state.delivery.as === "branch") return null;
  const target = await pullRequestTarget(state, parts.github);
  if (!("obstacle" in target)) return target;
  if (state.delivery.as !== "pull_request") return null;
  throw new Problem(
    "delivery_failed",
    `No pull request can be opened. ${target.obstacle} Put that right and resume the task, or reopen its review and choose another way. The work is kept.`,
  );
}

async function openPullRequest(
  { state, parts: { github }, signal }: EffectContext,
  { target: { repository, token }, commit, proof }: { target: Target; commit: string; proof: Proof },
): Promise<EventBody> {
  const { message, summary, isPersons } = describeDelivery(state);
  const [title, body] = [pullRequestTitle(message), pullRequestBody(proof, { summary, commit, isPersons })];
  const { branch: base } = required(state.prepared, "project").base;
  const proposal = { repository, head: branchOf(state), commit, base, title, body, replacesTitle: isPersons };
  return { type: "pull_request_opened", pullRequest: await github.propose(token, proposal, signal) };
}

/** The checks may well pass with markers in a file that none of them reads. */
async function refuseMarkers({ state, resources }: EffectContext): Promise<void> {
  const paths = await filesWithMarkers(state.files, (await resources.project(state)).blobs);
  if (paths.length === 0) return;
  throw new Problem(
    "delivery_failed",
    `Conflict markers remain in ${listed(paths, NAMED_FILES)}. Remove them and resume the task, or send the agent a message. The work is kept.`,
  );
}

/**
 * The proof to deliver with, or null once the step has been ended without one. An approval that came before the
 * person's own edit was proved holds, unless the new proof gives them cause to look.
 */
async function deliverableProof(context: EffectContext): Promise<Proof | null> {
  const { state, record } = context;
  const standing = standingProof(state);
  if (standing) return standing;
  const proof = state.isEditedSinceProof ? await proveFiles(context) : null;
  const holds = proof !== null && proof.verdict !== "failed" && proof.verdict !== "disputed";
  // In one append, or a crash between the two would leave a disputed proof standing as approved.
  await record.commit(
    ...(proof ? [{ type: "proof_recorded", proof } as const] : []),
    ...(holds ? [] : [{ type: "action_ended", outcome: "unproven" } as const]),
  );
  return holds ? proof : null;
}

export async function deliverAction(context: EffectContext): Promise<void> {
  const { state, resources, record, signal } = context;
  await refuseMarkers(context);
  const proof = await deliverableProof(context);
  if (!proof) return;
  const done = { type: "action_ended", outcome: "delivered" } as const;
  // A branch that was delivered before must follow the change even when that has become empty.
  if (state.delivery.as === "patch" || (state.files.size === 0 && state.branch === null)) return record.commit(done);
  const target = await chosenTarget(context);
  const project = await resources.project(state);
  if (!project.base.origin) return record.commit(done);

  const branch = branchOf(state);
  const { commit } = await project.deliver({
    branch,
    checkpoint: state.files,
    message: `${describeDelivery(state).message}\n\n${proofLines(proof)}`,
    taskId: state.id,
    time: required(state.visit, "visit").at,
    signal,
  });
  // Recorded by itself, since the branch stays even if GitHub then refuses the pull request.
  if (commit !== state.deliveredCommit) await record.commit({ type: "branch_delivered", branch, commit });
  return record.commit(...(target ? [await openPullRequest(context, { target, commit, proof })] : []), done);
}
