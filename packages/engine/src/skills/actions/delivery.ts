import { describeDelivery, proofLines } from "../../actions/commit-message.ts";
import { branchOf, pullRequestTarget } from "../../actions/delivery-ways.ts";
import { pullRequestBody, pullRequestTitle } from "../../actions/pull-request-text.ts";
import { standingProof } from "../../actions/standing-proof.ts";
import type { ToolOutcome } from "../../ports/tools.ts";
import { textReader } from "../../proof/text.ts";
import { success } from "../../tools/results.ts";
import type { Scene } from "./action.ts";
import { framed, runCommand } from "./shell.ts";

const LOG_SECONDS = 30;
const MAX_NAMED_FILES = 10;
const MAX_TEMPLATE_CHARACTERS = 6000;
const CONVENTIONS = /^((\.github|docs)\/)?(\.?commitlint[\w.]*|\.gitmessage[\w.]*|\.czrc|contributing(\.\w+)?)$/i;
const TEMPLATE = /^((\.github|docs)\/)?pull_request_template(\.\w+|\/[^/]+)?$/i;

async function withHistory(
  options: string,
  { project, tool }: Scene,
  note: string,
  values: object,
): Promise<ToolOutcome> {
  const frame = (history: string | null): string => tool.note(note, { ...values, history });
  if (!project.base.commit) return success(frame(null));
  return framed(await runCommand(`git log ${options}`, LOG_SECONDS, tool), frame);
}

export function describeBranch(scene: Scene): Promise<ToolOutcome> {
  const { state, project } = scene;
  return withHistory("-15 --date=short --format='%h %ad %s'", scene, "skill_branch", {
    base: project.base.branch,
    commit: project.base.commit,
    branch: project.base.origin && state.delivery.as !== "patch" ? branchOf(state) : null,
    delivered: state.deliveredCommit,
    changed: state.files.size,
  });
}

export function describeCommit(scene: Scene): Promise<ToolOutcome> {
  const { state, project } = scene;
  const [{ message, isPersons }, proof] = [describeDelivery(state), standingProof(state)];
  return withHistory(
    "-8 --no-merges --format='* %s%n%w(0,2,2)%<(300,trunc)%b' | sed 's/ *$//' | cat -s",
    scene,
    "skill_commit",
    {
      message,
      is_persons: isPersons,
      has_summary: state.work !== null,
      proof: proof && proofLines(proof),
      conventions: [...project.files.keys()].filter((path) => CONVENTIONS.test(path)).slice(0, MAX_NAMED_FILES),
    },
  );
}

export async function describePullRequest({ state, project, github, tool }: Scene): Promise<ToolOutcome> {
  const [{ message, summary, isPersons }, proof] = [describeDelivery(state), standingProof(state)];
  const commit = state.deliveredCommit ?? tool.note("skill_no_commit_yet");
  const target = await pullRequestTarget(state, github);
  const path = [...project.files.keys()].find((each) => TEMPLATE.test(each));
  const template = path && (await textReader(project)(path));
  return success(
    tool.note("skill_pull_request", {
      obstacle: "obstacle" in target ? target.obstacle : null,
      is_declined: state.delivery.as === "branch" || state.delivery.as === "patch",
      url: state.pullRequest?.url,
      title: pullRequestTitle(message),
      body: proof && pullRequestBody(proof, { summary, commit, isPersons }),
      summary: summary.trim(),
      template: template ? { path, text: template.slice(0, MAX_TEMPLATE_CHARACTERS).trim() } : null,
    }),
  );
}
