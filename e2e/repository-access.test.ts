import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { tourFolder } from "@proofloop/engine";
import { git, temporaryRepository, writeFiles } from "@proofloop/engine/testing/folders.ts";
import { type GitHubStandIn, startGitHub, tipOf } from "@proofloop/engine/testing/github/index.ts";
import { afterAll, beforeAll, expect, test } from "vitest";
import { calls, submitWork } from "./support/agents.ts";
import { createClient } from "./support/client.ts";
import { useStage } from "./support/stage.ts";
import { FIX, SUM } from "./support/sum.ts";
import { ISSUER, issueJwt } from "./support/users.ts";

const TOKEN = "ghp_madeUpForTheMachine0000111";
const FIXER = { executor: [calls(FIX), submitWork()] };

const top = realpathSync(mkdtempSync(join(tmpdir(), "proofloop-roots-")));
const root = join(top, "root");
const data = join(root, "data");
let github: GitHubStandIn;
let unlisted: GitHubStandIn;
beforeAll(async () => {
  [github, unlisted] = await Promise.all([startGitHub([TOKEN]), startGitHub([TOKEN])]);
  mkdirSync(root);
});
afterAll(async () => {
  await Promise.all([github.close(), unlisted.close()]);
  rmSync(top, { recursive: true, force: true });
});
const stage = useStage(({ variables }) => ({
  ...variables,
  ...ISSUER,
  PROOFLOOP_HOME: data,
  PROOFLOOP_REPO_ROOTS: root,
  PROOFLOOP_GITHUB_URL: github.url,
}));

const member = async () => createClient(stage.product.url, await issueJwt({ sub: "one", dreamTrustLevel: "builder" }));
const request = (repo, more = {}) => ({
  task: stage.agents.cast(FIXER).task,
  repo,
  workflow: "quick",
  checks: [],
  ...more,
});

function repositoryAt(path) {
  git(top, "clone", "--quiet", temporaryRepository(SUM), path);
  return path;
}

test("a member may name only folders in a root, or their own tour", async () => {
  const client = await member();
  const outside = repositoryAt(`${root}-neighbour`);
  symlinkSync(outside, join(root, "link"));
  const anothers = repositoryAt(join(tourFolder(data, "owner"), "app"));
  const closed = [outside, `${root}/../root-neighbour`, join(root, "link"), anothers, join(top, "absent")];
  for (const repo of [...closed, ...closed.map((path) => `file://${path}`)]) {
    const answer = await client.call("POST /agent/task", request(repo));
    expect(JSON.stringify(answer), repo).toMatch(/PROOFLOOP_REPO_ROOTS.*"httpStatus":403/);
  }
  expect(await client.call("GET /agent/tasks")).toMatchObject({ tasks: [] });

  const [inside, own] = [join(root, "an app"), join(tourFolder(data, "issuer:one"), "app")].map(repositoryAt);
  for (const [repo, folder] of [
    [`file://${inside}`, inside],
    [own, own],
  ]) {
    const { result, error } = await client.settled(await client.start(request(repo)));
    expect(error).toBeUndefined();
    expect(git(folder, "show", `${result.branch}:sum.js`)).toContain("a + b");
  }
});

test("the worker judges a folder again, after its link has come to lead elsewhere", async () => {
  const client = await member();
  const [link, outside] = [join(root, "current"), join(top, "moved")];
  symlinkSync(repositoryAt(join(root, "first")), link);
  const id = await client.start(request(link, { review: true }));
  expect(await client.settled(id)).toMatchObject({ status: "awaiting_review" });
  git(top, "clone", "--quiet", link, outside);
  rmSync(link);
  symlinkSync(outside, link);
  await client.answer(id, "approve");
  expect((await client.settled(id)).error.message).toContain("PROOFLOOP_REPO_ROOTS");
  expect(git(outside, "branch", "--list", "proofloop/*")).toBe("");
});

test("a private host is refused for everyone, and ssh for members, before a task exists", async () => {
  const { host } = new URL(unlisted.url);
  const refusal = async (client, repo) => JSON.stringify(await client.call("POST /agent/task", request(repo)));
  for (const scheme of ["http", "ssh", "git"]) {
    expect(await refusal(stage.product, `${scheme}://${host}/a/b`)).toMatch(
      /PROOFLOOP_TRUSTED_HOSTS.*"httpStatus":400/,
    );
  }
  const client = await member();
  expect(await refusal(client, `http://${host}/a/b`)).toMatch(/PROOFLOOP_TRUSTED_HOSTS.*"httpStatus":400/);
  expect(await refusal(client, `ssh://${host}/a/b`)).toMatch(/https URL.*"httpStatus":403/);
  expect(unlisted.requests).toEqual([]);
});

test("with no token, the owner's credential helper pushes the branch, and no member borrows it", async () => {
  const { product } = stage;
  const hosted = github.host(SUM);
  writeFiles(dirname(product.home), {
    ".gitconfig": "[credential]\nhelper = store\n",
    ".git-credentials": `${github.url.replace("//", `//x-access-token:${TOKEN}@`)}\n`,
  });
  const id = await product.start(request(hosted.name));
  const { result } = await product.settled(id);
  expect(tipOf(hosted, result.branch)).not.toBeNull();
  expect([result.pullRequestUrl, hosted.pulls]).toEqual([undefined, []]);
  expect(await product.call("GET /github")).toMatchObject({ connection: null });
  expect(await product.call(`POST /agent/task/${id}/merge`)).toMatchObject({ httpStatus: 409 });

  const client = await member();
  const { error } = await client.settled(await client.start(request(hosted.name)));
  expect(error).toMatchObject({ code: "repository_error", message: expect.stringContaining("connect a GitHub token") });
});
