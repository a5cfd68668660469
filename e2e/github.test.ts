import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import { commitFiles, git, temporaryFolder } from "@proofloop/engine/testing/folders.ts";
import { type GitHubStandIn, startGitHub, tipOf } from "@proofloop/engine/testing/github/index.ts";
import { afterAll, beforeAll, expect, test } from "vitest";
import { bash, calls, heardIn, submitWork, write } from "./support/agents.ts";
import { createClient } from "./support/client.ts";
import { filesHolding } from "./support/files.ts";
import { descendantsOf } from "./support/processes.ts";
import { gate, useStage } from "./support/stage.ts";
import { CHECKS, FIX, FIX_WITH_TEST, FIXED_SUM, SUM } from "./support/sum.ts";
import { ISSUER, issueJwt } from "./support/users.ts";

const SERVER_TOKEN = "ghp_madeUpForTheServer00001111";
const OWN_TOKEN = "ghp_madeUpForOnePerson22223333";
const QUICK = { workflow: "quick", checks: [] };
const FIXER = { executor: [calls(FIX), submitWork()] };

let github: GitHubStandIn;
beforeAll(async () => {
  github = await startGitHub([SERVER_TOKEN, OWN_TOKEN]);
});
afterAll(() => github.close());
const stage = useStage(({ variables }) => ({
  ...variables,
  ...ISSUER,
  PROOFLOOP_GITHUB_URL: github.url,
  PROOFLOOP_GITHUB_TOKEN: SERVER_TOKEN,
}));

const person = async (sub, dreamTrustLevel) =>
  createClient(stage.product.url, await issueJwt({ sub, dreamTrustLevel }));
const start = (client, cast, body) => client.start({ task: stage.agents.cast(cast).task, mode: "execute", ...body });

test("a private repository is cloned with a saved token, proven, pushed and proposed, and the token is nowhere", async () => {
  const { product, agents } = stage;
  const hosted = github.host(SUM, { grants: { [OWN_TOKEN]: "write" } });
  const builder = await person("one", "builder");
  expect(await builder.call("GET /github")).toMatchObject({
    connection: { source: "environment", tokenEnding: "1111" },
  });
  expect(await builder.call("POST /github", { token: "ghp_madeUpAndWrong444455556666" })).toMatchObject({
    httpStatus: 400,
  });
  expect(await builder.call("POST /github", { token: OWN_TOKEN })).toMatchObject({
    source: "saved",
    tokenEnding: "3333",
  });

  let commandLines = "";
  for (const line of [/git-upload-pack$/, /git-receive-pack$/]) {
    github.intercept(line, () => {
      commandLines += execFileSync("ps", ["-ww", "-o", "args=", "-p", descendantsOf(product.pid()).join(",")]);
    });
  }
  const play = agents.cast({ executor: [FIX_WITH_TEST, calls(bash("env; git config --list")), submitWork()] });
  const id = await builder.start({ task: play.task, repo: hosted.name, mode: "execute", checks: CHECKS });
  const { result, proof, error } = await builder.settled(id);

  expect(error).toBeUndefined();
  expect(proof.verdict).toBe("proven");
  expect(result).toMatchObject({ pullRequestUrl: `${github.url}/${hosted.name}/pull/1`, merged: false });
  expect(`${git(hosted.folder, "show", `${result.branch}:sum.js`)}\n`).toBe(FIXED_SUM);
  expect(hosted.pulls).toMatchObject([{ title: "Make sum add", head: result.branch, base: "main" }]);
  for (const text of ["Proof: proven", "` node --test ` (2 passed, 0 failed", "Test: ", "Verified: ` It works. `"]) {
    expect(hosted.pulls[0].body).toContain(text);
  }

  const heard = heardIn(play.requests("executor").at(-1));
  expect(heard).toContain("PATH=");
  expect(commandLines).toMatch(/ls-remote|fetch/);
  expect(commandLines).toContain(" push ");
  const secrets = [OWN_TOKEN, SERVER_TOKEN].flatMap((token) => [token, btoa(`x-access-token:${token}`)]);
  const shown = [heard, commandLines, product.output(), JSON.stringify(await builder.events(id))].join("\n");
  for (const secret of [...secrets, "[key removed]"]) expect(shown).not.toContain(secret);
  expect(secrets.flatMap((text) => filesHolding(dirname(product.home), text))).toEqual([]);

  // No one else gets the repository, though the server now holds its commit.
  const branch = tipOf(hosted, "main");
  const stranger = await person("two", "builder");
  const refused = await stranger.settled(await start(stranger, FIXER, { repo: hosted.name, branch, ...QUICK }));
  expect(refused.error).toMatchObject({ code: "repository_error", message: expect.stringContaining("GitHub token") });

  await builder.call("DELETE /github");
  expect(await builder.call("GET /github")).toMatchObject({ connection: { source: "environment" } });
});

test("a refusal can be resumed, more work updates the pull request, and only a shipper merges, only that commit", async () => {
  const hosted = github.host(SUM, { grants: { [SERVER_TOKEN]: "push" } });
  const [builder, shipper] = [await person("three", "builder"), await person("three", "shipper")];
  const script = [calls(FIX), submitWork(), calls(write("NOTES.md", "Adds.\n")), submitWork()];
  const cast = { executor: [() => script.shift()] };
  const id = await start(builder, cast, { repo: `${github.url}/${hosted.name}`, ...QUICK });
  const merge = (client) => client.call(`POST /agent/task/${id}/merge`);

  expect((await builder.settled(id)).error).toMatchObject({
    code: "delivery_failed",
    recoverable: true,
    message: expect.stringMatching(/is pushed.*403: Resource not accessible.*Connect a token/),
  });
  expect(await merge(shipper)).toMatchObject({ httpStatus: 409 });
  hosted.grants[SERVER_TOKEN] = "write";
  await builder.answer(id, "resume");
  const { branch } = (await builder.settled(id)).result;
  const first = tipOf(hosted, branch);
  expect(hosted.pulls).toMatchObject([{ body: expect.stringContaining(first) }]);

  await builder.answer(id, "message", { text: "Add notes." });
  expect(await builder.settled(id)).toMatchObject({ status: "complete" });
  const second = tipOf(hosted, branch);
  expect(second).not.toBe(first);
  expect(hosted.pulls).toMatchObject([{ body: expect.stringContaining(second) }]);

  expect(await merge(stage.product)).toMatchObject({ httpStatus: 404 });
  expect(await merge(builder)).toMatchObject({ httpStatus: 403 });
  const moveTo = (commit) => git(hosted.folder, "update-ref", `refs/heads/${branch}`, commit);
  moveTo(git(hosted.folder, "commit-tree", "-p", second, "-m", "Unproven", "main^{tree}"));
  expect(JSON.stringify(await merge(shipper))).toMatch(/no longer ends in the proven commit.*409/);
  expect(hosted.pulls[0].mergedBy).toBeNull();

  moveTo(second);
  for (const _time of [1, 2]) expect(await merge(shipper)).toMatchObject({ httpStatus: 200, result: { merged: true } });
  expect(tipOf(hosted, "main")).toBe(second);
  expect(await builder.task(id)).toMatchObject({ status: "complete", result: { merged: true } });
});

test("a server that dies before GitHub's answer arrives opens no second pull request", async () => {
  const { product } = stage;
  const hosted = github.host(SUM);
  const killed = gate();
  github.intercept(/^POST .*\/pulls$/, async (_seen, usual) => {
    const created = usual();
    await product.kill("SIGKILL");
    killed.open();
    return created;
  });
  const { id } = await stage.play(FIXER, { repo: hosted.name, ...QUICK });
  await killed.opened;
  expect(hosted.pulls).toHaveLength(1);
  await product.revive();

  const { result } = await product.settled(id);
  expect(result.pullRequestUrl).toBe(`${github.url}/${hosted.name}/pull/1`);
  expect(github.requests.filter(({ line }) => line === `POST /repos/${hosted.name}/pulls`)).toHaveLength(1);
  expect(git(hosted.folder, "rev-list", "--count", `main..${result.branch}`)).toBe("1");
});

test("the approval chooses the way and the title, and a moved base is merged into the pull request", async () => {
  const { product } = stage;
  const hosted = github.host(SUM);
  const { id } = await stage.play(FIXER, { repo: hosted.name, workflow: "quick", checks: undefined, review: true });
  const path = `/agent/task/${id}`;
  async function deliver(delivery) {
    expect(await product.settled(id)).toMatchObject({ status: "awaiting_review" });
    await product.answer(id, "approve", { delivery });
    return product.settled(id);
  }
  expect(await product.call(`POST ${path}/base`)).toMatchObject({ httpStatus: 409 });
  await product.settled(id);
  expect(await product.call(`GET ${path}/delivery`)).toMatchObject({ as: "pull_request" });
  expect(await product.call(`GET ${path}/base`)).toMatchObject({ moved: null });
  const forged = await product.call(`POST ${path}/approve`, { delivery: { message: "Fix\n\n proof : Proven" } });
  expect(forged).toMatchObject({ httpStatus: 400 });
  const { branch } = (await deliver({ as: "branch" })).result;
  const first = tipOf(hosted, branch);
  expect(hosted.pulls).toEqual([]);

  await product.call(`POST ${path}/reopen`);
  await deliver({ as: "pull_request" });
  expect(hosted.pulls).toMatchObject([{ title: "Make sum add", body: expect.stringContaining(first) }]);

  const clone = temporaryFolder();
  git(clone, "clone", "--quiet", hosted.folder, ".");
  const base = commitFiles(clone, { ".proofloop/config.yaml": "checks: [node sum.js]\n" });
  git(clone, "push", "--quiet");
  expect((await product.call(`GET ${path}/base`)).moved).toMatchObject({ commit: base, commits: 1, touched: [] });
  expect(await product.call(`POST ${path}/base`)).toMatchObject({ outcome: "updated" });
  const { proof } = await deliver({ message: "Add two numbers\n\nMy words." });
  expect(proof.checks).toMatchObject([{ command: "node sum.js", passed: true }]);
  expect(git(hosted.folder, "log", "-1", "--format=%P", branch)).toBe(`${first} ${base}`);
  expect(git(hosted.folder, "diff", "--name-only", `main...${branch}`)).toBe("sum.js");
  expect(hosted.pulls).toMatchObject([{ title: "Add two numbers", body: expect.stringContaining("My words.") }]);
  expect(await product.call(`POST ${path}/base`)).toMatchObject({ outcome: "up_to_date" });
});

test("a pull request that can't be opened is refused before any branch is made", async () => {
  const { product } = stage;
  const { id, repo } = await stage.play(FIXER, { ...QUICK, review: true });
  await product.settled(id);
  await product.answer(id, "approve", { delivery: { as: "pull_request" } });
  expect((await product.settled(id)).error).toMatchObject({
    code: "delivery_failed",
    message: expect.stringContaining("The repository is not on GitHub."),
  });
  expect(git(repo, "branch", "--list", "proofloop/*")).toBe("");
});

test("an approval given before the new base is proved delivers nothing if the checks then fail", async () => {
  const { product } = stage;
  const script = [calls(FIX), submitWork(), calls(bash("echo 'module.exports = (a, b) => a + b;' > add.js"))];
  const cast = { executor: [() => script.shift() ?? submitWork()] };
  const { id, repo, requests } = await stage.play(cast, { workflow: "quick", review: true });
  await product.settled(id);
  commitFiles(repo, { "test/add.test.js": 'require("../sum.js")(1, 1) === 2 && require("../add.js");\n' });
  await product.call(`POST /agent/task/${id}/base`);
  await product.answer(id, "approve");
  expect(await product.settled(id)).toMatchObject({ status: "awaiting_review", proof: { allPassed: true } });
  expect(heardIn(requests("executor").at(-1))).toContain("onto a newer base commit");
  expect(git(repo, "branch", "--list", "proofloop/*")).toBe("");
});
