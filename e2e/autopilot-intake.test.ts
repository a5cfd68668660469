import { git, writeFiles } from "@proofloop/engine/testing/folders.ts";
import { type GitHubStandIn, startGitHub, tipOf } from "@proofloop/engine/testing/github/index.ts";
import type { Loopback } from "@proofloop/engine/testing/loopback.ts";
import { SEARCH_KEY, startWeb } from "@proofloop/engine/testing/web.ts";
import { afterAll, beforeAll, expect, test } from "vitest";
import { call, calls, heardIn } from "./support/agents.ts";
import { FAST_TICK, fileItem, testProject } from "./support/autopilot.ts";
import { useStage } from "./support/stage.ts";
import { SUM } from "./support/sum.ts";

const TOKEN = "ghp_madeUpForTheServer00001111";
const PAGES = { "/csv": { body: "<h1>CSV</h1><p>A field with a comma is <b>put in quotes</b>.</p></page>" } };

let github: GitHubStandIn;
let web: Loopback;
let inner: Loopback;
beforeAll(async () => {
  [github, inner] = await Promise.all([startGitHub([TOKEN]), startWeb({ "/": { body: "For insiders" } })]);
  web = await startWeb({ ...PAGES, "/moved": { status: 302, headers: { location: inner.url } } });
});
afterAll(() => Promise.all([github.close(), web.close(), inner.close()]));
const stage = useStage(({ variables }) => ({
  ...variables,
  ...FAST_TICK,
  PROOFLOOP_GITHUB_URL: github.url,
  PROOFLOOP_GITHUB_TOKEN: TOKEN,
  PROOFLOOP_SEARCH_URL: web.url,
  PROOFLOOP_SEARCH_API: "Brave",
  PROOFLOOP_SEARCH_KEY: SEARCH_KEY,
  PROOFLOOP_TRUSTED_HOSTS: new URL(web.url).host,
}));

test("a labelled issue becomes an item once, and approval opens a pull request and leaves main alone", async () => {
  const hosted = github.host(SUM);
  const main = tipOf(hosted, "main");
  const { title, description } = fileItem(stage.agents, "wanted");
  hosted.issues.push(
    { title: "Unlabelled", body: null, labels: [] },
    { title, body: description, labels: ["autopilot", "bug"] },
    { title: "A pull request", body: null, labels: ["autopilot"], isPull: true },
  );
  const project = await testProject(stage.product, { repo: hosted.name, issueLabel: "autopilot", checks: ["true"] });
  await project.reaches("item-1", "completed");
  const { ticks: then } = await project.view();
  const { items, verified } = await project.until((view) => view.ticks > then + 5 && view);
  expect(items).toMatchObject([{ title, source: "github", ref: `${github.url}/${hosted.name}/issues/2` }]);
  expect(git(hosted.folder, "show", `${project.branch}:wanted`)).toBe("done");
  expect((await project.call("POST /release", { commit: verified })).pullRequestUrl).toContain("/pull/1");
  expect(hosted.pulls).toMatchObject([{ head: project.branch, base: "main" }]);
  expect(tipOf(hosted, "main")).toBe(main);
});

test("research searches and reads, reaches no private address, and is refused a source that it has not read", async () => {
  const project = await testProject(stage.product);
  const citing = (path, quote) =>
    calls(call("submit_research", { summary: "Quote it.", sources: [{ url: web.url + path, title: "CSV", quote }] }));
  const play = stage.agents.cast({
    research: [
      calls(
        call("web_search", { query: "comma" }),
        ...["/csv", "/moved"].map((path) => call("web_read", { url: web.url + path })),
      ),
      citing("/other", "put in quotes"),
      citing("/csv", "Commas are forbidden"),
      citing("/csv", "with a comma is put in quotes"),
    ],
  });
  await project.call("POST /research", { question: play.task });
  await project.until(({ documents }) => documents[0].status === "completed");
  const heard = heardIn(play.requests().at(-1));
  expect(heard).toMatch(/\/csv: comma.*is put in quotes.*did not work.*has not been read.*does not hold its quote/s);
  expect(heard).not.toContain("For insiders");
  expect((await project.call("GET /documents/research-1")).text).toContain(`<${web.url}/csv>: "with a comma`);
});

test("each agent's model and pass criteria are data, in the data folder and in the project", async () => {
  const roster = "\uFEFF# Ours\r\n\r\nbuild:\r\n  workflow: quick\r\n  model: anthropic/claude-haiku-4-5\r\n";
  writeFiles(stage.product.home, { "prompts/autopilot.yaml": roster });
  const pass = [{ when: "changed_files > 1", message: "Add a test too." }];
  const project = await testProject(stage.product, { checks: ["true"], revisions: 0, agents: { build: { pass } } });
  const { reason, taskId } = await project.reaches(await project.add(fileItem(stage.agents, "lone")), "failed");
  expect(reason).toBe("Add a test too.");
  expect(await stage.product.task(taskId)).toMatchObject({ model: "anthropic/claude-haiku-4-5" });
  expect(stage.agents.requests.at(-1).submitTool).toBe("submit_work");
  await project.call("PATCH", { agents: {} });
  await project.call("POST /items/item-1/retry");
  await project.reaches("item-1", "completed");
});
