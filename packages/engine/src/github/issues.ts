import type { Octokit } from "@octokit/rest";
import { z } from "zod";
import type { GitHubRepository, OpenIssue } from "../ports/github.ts";
import { HttpUrl } from "../protocol/index.ts";

const PER_PAGE = 100;
const MOST_PAGES = 5;

const Issue = z.object({
  html_url: HttpUrl,
  title: z.string(),
  body: z.string().nullish(),
  pull_request: z.unknown().optional(),
});

export async function labelledIssues(
  client: Octokit,
  { repository, label }: { repository: GitHubRepository; label: string },
): Promise<OpenIssue[]> {
  const query = { ...repository, labels: label, state: "open", direction: "asc", per_page: PER_PAGE } as const;
  const found: z.infer<typeof Issue>[] = [];
  for (let page = 1; page <= MOST_PAGES && found.length === (page - 1) * PER_PAGE; page++)
    found.push(...z.array(Issue).parse((await client.issues.listForRepo({ ...query, page })).data));
  return found
    .filter(({ pull_request }) => !pull_request)
    .map(({ html_url, title, body }) => ({ url: html_url, title, body: body ?? "" }));
}
