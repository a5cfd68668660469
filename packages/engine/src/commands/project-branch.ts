import { branchOf } from "../autopilot/beat.ts";
import type { ProjectState } from "../core/autopilot/state.ts";
import { isDone } from "../core/autopilot/state.ts";
import { isProblem, Problem, type Release, type User } from "../protocol/index.ts";
import { memoryBlobs } from "../support/memory.ts";
import type { Installation } from "./installation.ts";
import { withGit } from "./with-git.ts";

const LISTED_ITEMS = 100;

/** Makes a new project's branch, which also shows at once whether the repository can be written to. */
export function startBranch(
  installation: Installation,
  owner: User,
  { repo, main, branch }: { repo: string; main: string | null; branch: string },
): Promise<{ location: string; mainBranch: string | null; commit: string | null }> {
  return withGit("invalid_input", async (signal) => {
    const repositories = await installation.repositoriesOf(owner.id, memoryBlobs());
    await repositories.check({ repo, branch: main });
    const { origin, commit, branch: mainBranch } = (await repositories.pin({ repo, branch: main }, signal)).base;
    if (commit !== null && mainBranch === null)
      throw new Problem(
        "invalid_input",
        `${main ?? "The repository's HEAD"} is not a branch. Name the main branch in the field branch.`,
      );
    if (commit !== null) await repositories.branch(repo, { branch, signal }).advance(commit);
    return { location: origin?.location ?? repo, mainBranch, commit };
  });
}

function requireReleasable(project: ProjectState, commit: string): void {
  const { verified, tip, repairs } = project;
  if (commit !== verified)
    throw new Problem(
      "conflict",
      "The project's verified commit is another by now. Look at it again, then approve anew.",
    );
  if (tip !== verified)
    throw new Problem("conflict", "The branch's latest commit is still being audited. Approve once that is over.");
  const repair = repairs.find((id) => !isDone(project, id));
  if (repair)
    throw new Problem(
      "conflict",
      `The branch has a regression, which ${repair} is to mend. Wait for that item, or remove it.`,
    );
}

function pullRequestBody({ items, unreleased }: ProjectState, commit: string): string {
  const merged = [...items.values()]
    .filter((item) => item.status === "completed" && item.commit)
    .sort((a, b) => a.changedAt - b.changedAt);
  const lines = merged
    .slice(-Math.min(Math.max(unreleased, 1), LISTED_ITEMS))
    .map(({ id, commit: merge, verdict }) => `- ${id}: ${merge} (${verdict})`);
  return [`Proofloop has verified ${commit}. The latest merges:`, "", ...lines].join("\n");
}

/** Main only ever moves forward to the very commit that the person saw, and a checkout is never written to. */
export function releaseBranch(installation: Installation, project: ProjectState, commit: string): Promise<Release> {
  const { github } = installation;
  requireReleasable(project, commit);
  return withGit("conflict", async (signal) => {
    const branch = project.mainBranch ?? "main";
    const main = await branchOf(installation, { ...project, branch }, signal);
    const { tip } = await main.tips(null);
    const release = { branch, commit, pullRequestUrl: null };
    if (tip !== null && (await main.contains(tip, commit))) return release;
    const [repository, found] = [github.repositoryAt(project.location), await github.tokenOf(project.owner.id)];
    if (repository && found && tip !== null) {
      const text = {
        title: `Autopilot work on ${project.name}`,
        body: pullRequestBody(project, commit),
      };
      const { url } = await github.propose(
        found.token,
        { repository, head: project.branch, commit, base: branch, ...text },
        signal,
      );
      return { ...release, pullRequestUrl: url };
    }
    const byHand = `Run this on ${branch} instead: git merge ${commit}`;
    if (tip !== null && !(await main.contains(commit, tip)))
      throw new Problem("conflict", `${branch} has commits that ${project.branch} lacks. ${byHand}`);
    await main.advance(commit).catch((error: unknown) => {
      const isCheckedOut = isProblem(error) && error.message.includes(" is checked out in ");
      throw isCheckedOut
        ? new Problem("conflict", `${branch} is checked out, and Proofloop never writes to a checkout. ${byHand}`)
        : error;
    });
    return release;
  });
}
