import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import type { GitHub } from "../ports/github.ts";
import { git } from "../testing/folders.ts";
import { type GitHubStandIn, startGitHub, tipOf } from "../testing/github/index.ts";
import { basicCredentials } from "./credentials.ts";
import { createGitHub } from "./index.ts";
import { siteOf } from "./site.ts";

const TOKEN = "ghp_madeUp0123456789abcdef";
const { signal } = new AbortController();

let standIn: GitHubStandIn;
let github: GitHub;
beforeAll(async () => {
  standIn = await startGitHub([TOKEN]);
  github = createGitHub({ url: standIn.url, token: null, savedToken: async () => null });
});
afterAll(() => standIn.close());

function advance(hosted, branch, from = branch) {
  const commit = git(hosted.folder, "commit-tree", "-p", from, "-m", `Work on ${branch}`, "main^{tree}");
  git(hosted.folder, "update-ref", `refs/heads/${branch}`, commit);
  return commit;
}

function pushedBranch(options = {}) {
  const hosted = standIn.host({ a: "1" }, options);
  const repository = github.repositoryAt(`${standIn.url}/${hosted.name}`);
  const commit = advance(hosted, "work", "main");
  const proposal = { repository, head: "work", commit, base: "main", title: "Work", body: "Proof" };
  return {
    hosted,
    repository,
    commit,
    propose: (more = {}) => github.propose(TOKEN, { ...proposal, ...more }, signal),
  };
}

test.each([
  ["https://api.github.com", "https://github.com/o/n", true],
  ["https://api.github.com", "git@github.com:o/n.git", true],
  ["https://api.github.com", "ssh://git@github.com/o/n", true],
  ["https://code.invalid/api/v3", "https://code.invalid/o/n.git", true],
  ["https://api.acme.ghe.com", "https://acme.ghe.com/o/n.git", true],
  ["https://api.github.com", "https://github.com.invalid/o/n", false],
  ["https://api.github.com", "http://github.com/o/n", false],
  ["https://api.github.com", "https://github.com/o/n/tree/main", false],
  ["https://code.invalid/api/v3", "https://code.invalid:8443/o/n", false],
  ["https://code.invalid/api/v3", "https://github.com/o/n", false],
])("with the API at %s, %s is on GitHub: %s", (api, location, is) => {
  expect(siteOf(api).repositoryAt(location)).toEqual(is ? { owner: "o", repo: "n" } : null);
});

test("another branch's pull request is left alone, and a base that is no branch means the default one", async () => {
  const { hosted, propose } = pushedBranch();
  await propose({ head: "other", commit: advance(hosted, "other", "main"), body: "Other" });
  expect(await propose({ base: null })).toMatchObject({ number: 2 });
  expect(hosted.pulls).toMatchObject([{ body: "Other" }, { head: "work", base: "main", body: "Proof" }]);
});

test("a pull request that appears between the look-up and the creation is taken over", async () => {
  const { hosted, propose } = pushedBranch();
  standIn.intercept(/^POST .*pulls$/, async () => void (await propose()));
  expect(await propose()).toMatchObject({ number: 1 });
  expect(hosted.pulls).toHaveLength(1);
});

test("a short rate limit and a lost answer are waited out", async () => {
  const { hosted, propose } = pushedBranch();
  const limited = { status: 403, body: { message: "Secondary rate limit" }, headers: { "retry-after": "0" } };
  standIn.intercept(/^POST .*pulls$/, () => limited);
  standIn.intercept(/^POST .*pulls$/, (_seen, usual) => usual() && { status: 502, body: "Bad Gateway" });
  expect(await propose()).toMatchObject({ number: 1 });
  expect(hosted.pulls).toHaveLength(1);
});

test("a long rate limit and refusals name their cause and fix, and never the token", async () => {
  const { propose } = pushedBranch();
  const failure = (text) => ({ code: "delivery_failed", message: expect.stringMatching(text) });
  const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(Math.floor(Date.now() / 1000) + 1800) };
  standIn.intercept(/pulls$/, () => ({ status: 403, body: { message: "API rate limit exceeded" }, headers }));
  await expect(propose()).rejects.toMatchObject(failure(/Wait 30 min for its rate limit, then resume/));
  await expect(propose({ base: "gone" })).rejects.toMatchObject(failure(/base is invalid. Restore the branch/));
  standIn.intercept(/pulls$/, () => ({ status: 401, body: { message: `${TOKEN} ${basicCredentials(TOKEN)}` } }));
  await expect(propose()).rejects.toMatchObject(failure(/401: \[key removed\] \[key removed\]\. Connect a token/));
});

test("a merge uses a method that is allowed and can be repeated, and later work gets a new pull request", async () => {
  const { hosted, repository, commit, propose } = pushedBranch({ mergeMethods: ["squash"] });
  const { number } = await propose();
  await github.merge(TOKEN, { repository, number, commit });
  await github.merge(TOKEN, { repository, number, commit });
  expect([tipOf(hosted, "main"), hosted.pulls[0].mergedBy]).toEqual([commit, "squash"]);
  expect(await propose()).toMatchObject({ number, merged: true });
  expect(await propose({ commit: advance(hosted, "work") })).toMatchObject({ number: 2, merged: false });
});

test("a repository that was transferred is followed, and no redirect to another origin is", async () => {
  const { hosted, repository, commit, propose } = pushedBranch();
  hosted.name = "heirs/renamed";
  await propose();
  expect(await propose({ body: "Again" })).toMatchObject({ url: `${standIn.url}/heirs/renamed/pull/1` });
  await github.merge(TOKEN, { repository, number: 1, commit });
  expect(hosted.pulls).toMatchObject([{ body: "Again", mergedBy: "merge" }]);

  const other = await startGitHub([TOKEN]);
  onTestFinished(other.close);
  standIn.intercept(/user$/, () => ({ status: 307, body: "", headers: { location: `${other.url}/user` } }));
  await expect(github.test(TOKEN)).rejects.toThrow(`it redirects to ${other.url}. Check PROOFLOOP_GITHUB_URL`);
  expect(other.requests).toEqual([]);
});

test("a token that lacks a permission is told which one", async () => {
  const { repository, propose } = pushedBranch({ grants: { [TOKEN]: "push" } });
  await expect(propose()).rejects.toThrow("the permission pull_requests=write");
  await expect(github.issues(TOKEN, { repository, label: "a" }, signal)).rejects.toThrow("the permission issues=read");
});
