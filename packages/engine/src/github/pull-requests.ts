import type { Octokit } from "@octokit/rest";
import { z } from "zod";
import type { GitHubRepository, Merger, Proposal } from "../ports/github.ts";
import { HttpUrl, type PullRequest } from "../protocol/index.ts";
import { saysAlreadyExists } from "./faults.ts";

const Pull = z.object({
  number: z.number().int(),
  html_url: HttpUrl,
  state: z.string(),
  merged_at: z.string().nullable(),
  head: z.object({ sha: z.string() }),
});
type Pull = z.infer<typeof Pull>;

const Settings = z.object({
  owner: z.object({ login: z.string() }),
  default_branch: z.string(),
  allow_merge_commit: z.boolean().default(true),
  allow_squash_merge: z.boolean().default(true),
});
type Settings = z.infer<typeof Settings>;

async function settingsOf(client: Octokit, repository: GitHubRepository): Promise<Settings> {
  return Settings.parse((await client.repos.get({ ...repository })).data);
}

/** One that was closed or merged counts only if it holds this very commit. Later work needs a new one. */
async function find(
  client: Octokit,
  { repository, head, commit }: Proposal,
  { owner }: Settings,
): Promise<Pull | undefined> {
  // Without the owner, GitHub ignores the filter. After a transfer, it knows only the present one.
  const query = { ...repository, head: `${owner.login}:${head}`, state: "all", per_page: 100 } as const;
  const pulls = z.array(Pull).parse((await client.pulls.list(query)).data);
  return pulls.find(({ state }) => state === "open") ?? pulls.find(({ head }) => head.sha === commit);
}

async function create(client: Octokit, proposal: Proposal, settings: Settings): Promise<Pull> {
  const { repository, head, title, body } = proposal;
  const base = proposal.base ?? settings.default_branch;
  try {
    return Pull.parse((await client.pulls.create({ ...repository, head, base, title, body })).data);
  } catch (error) {
    // A worker that has lost its lease may have got there in between.
    const other = saysAlreadyExists(error) && (await find(client, proposal, settings));
    if (other) return other;
    throw error;
  }
}

export async function propose(client: Octokit, proposal: Proposal): Promise<PullRequest> {
  const { repository, body, title, replacesTitle } = proposal;
  const text = { body, ...(replacesTitle && { title }) };
  const settings = await settingsOf(client, repository);
  const found = await find(client, proposal, settings);
  if (found?.state === "open") await client.pulls.update({ ...repository, pull_number: found.number, ...text });
  const { html_url, number, merged_at } = found ?? (await create(client, proposal, settings));
  return { url: html_url, number, merged: merged_at !== null };
}

export async function merge(client: Octokit, { repository, number, commit }: Merger): Promise<void> {
  const pull = { ...repository, pull_number: number };
  if (Pull.parse((await client.pulls.get(pull)).data).merged_at !== null) return;
  const { allow_merge_commit, allow_squash_merge } = await settingsOf(client, repository);
  const otherwise = allow_squash_merge ? "squash" : "rebase";
  await client.pulls.merge({ ...pull, sha: commit, merge_method: allow_merge_commit ? "merge" : otherwise });
}
