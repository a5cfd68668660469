import { readFileSync } from "node:fs";
import { git, temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { startGitHub } from "@proofloop/engine/testing/github/index.ts";
import { afterAll, expect, test } from "vitest";
import { submitWork } from "../support/agents.ts";
import { createClient } from "../support/client.ts";
import { gate, useStage } from "../support/stage.ts";
import { CHECKS, FIX_WITH_TEST, FIXED_SUM, SUM } from "../support/sum.ts";
import { PASSWORD } from "../support/users.ts";
import { alert, audit, button, expectText, field, region } from "./page.ts";
import { useBrowser } from "./visit.ts";

const GITHUB_TOKEN = "ghp_madeUpForThePages11112222";
const github = await startGitHub([GITHUB_TOKEN]);
afterAll(() => github.close());
const stage = useStage(({ variables }) => ({ ...variables, PROOFLOOP_GITHUB_URL: github.url }));
const { visit, stranger, tolerate } = useBrowser();

const link = (page, name) => page.getByRole("link", { name, exact: true });
const row = (page, text) => page.getByRole("row").filter({ hasText: text });

async function confirm(page, action) {
  await button(page.getByRole("alertdialog"), action).click();
  await page.getByRole("alertdialog").waitFor({ state: "detached" });
}

test("a batch is followed live, filtered, retried, cancelled and exported, and one of its tasks is deleted", async () => {
  const page = await visit(stage.product, "/batches");
  await expectText(page.getByRole("main"), /No batches yet[\s\S]*proofloop batch FILE/);
  await audit(page, "batches-empty");

  const repo = temporaryRepository(SUM);
  const task = (ref, title, executor, body) => ({
    ref,
    task: stage.agents.cast({ executor }, title).task,
    workflow: "quick",
    checks: [],
    ...body,
  });
  await stage.product.call("POST /batches", {
    title: "Nightly <b>fixes</b>",
    tasks: [
      task("sign", "Flip the sign", [FIX_WITH_TEST, submitWork()], { repo, checks: CHECKS }),
      task("poor", "Spend too much", [submitWork()], { repo, budget_limit: 100 }),
      task("heir", "Build on it", [submitWork()], { after: "poor" }),
      task("slow", "Think for ever", [{ hold: gate().opened }]),
    ],
  });
  await page.reload();
  await link(page, "Nightly <b>fixes</b>").waitFor();
  await audit(page, "batches");
  await link(page, "Nightly <b>fixes</b>").click();
  const progress = () => page.getByRole("progressbar").getAttribute("aria-valuetext");
  await expectText(row(page, "sign"), /Complete[\s\S]*Proven\s+proofloop\//);
  await expect.poll(progress).toBe("1 complete, 2 stopped, 1 working");
  await expectText(page.getByRole("main"), /3 of 4 tasks ended · [\d.]+k? tokens · <?\$/);
  await audit(page, "batch");

  await button(page, "Proven 1").click();
  await expect.poll(() => page.locator("tbody tr").count()).toBe(1);
  await button(page, "Stopped 2").click();
  await expect.poll(() => page.locator("tbody tr").count()).toBe(2);
  await page.reload();
  await expect.poll(() => page.locator("tbody a").allInnerTexts()).toEqual(["Spend too much", "Build on it"]);
  await link(page, "Build on it").click();
  await expectText(region(page, "The task that this one builds on is not complete"), "poor");
  await audit(page, "stop-dependency");
  await link(page, "In a batch, as heir").click();

  await button(page, "Retry the failed").click();
  await field(page, "Tokens for each task").fill("lots");
  await button(page, "Retry").click();
  await expectText(page.getByRole("alertdialog"), /Retry 2 tasks\?[\s\S]*such as 200000 or 200k/);
  await audit(page, "batch-retry");
  await field(page, "Tokens for each task").fill("500k");
  await confirm(page, "Retry");
  await expect.poll(progress).toBe("3 complete, 1 working");

  await button(page, "Cancel").click();
  await confirm(page, "Back");
  expect(await progress()).toBe("3 complete, 1 working");
  await button(page, "Cancel").click();
  await confirm(page, "Cancel the batch");
  await expect.poll(progress).toBe("3 complete, 1 cancelled");
  const download = page.waitForEvent("download");
  await link(page, "Export as CSV").click();
  expect(readFileSync(await (await download).path(), "utf8")).toMatch(/slow.*cancelled/);

  await link(page, "Think for ever").click();
  await button(page, "Delete the task").click();
  await button(page, "Delete for good").click();
  await expect.poll(progress).toBe("3 complete");
  await page.goto(`${stage.product.url}/batches/no-such-batch`);
  await expectText(page.getByRole("main"), "There is no such batch");
});

test("an invited observer joins, is trusted further, makes and revokes a token, signs in again, and is removed", async () => {
  tolerate(/status of 401/);
  const { url } = stage.product;
  const email = "member@example.test";
  const owner = await visit(stage.product, "/account");
  const members = region(owner, "Members");
  async function invite(address) {
    await field(members, "Email of a new member").fill(address);
    await field(members, "Trust level").selectOption("observer");
    await button(members, "Invite").click();
    await expectText(members, `Send this link to ${address}`);
    return members.locator("code").innerText();
  }
  const withdrawn = await invite("mistake@example.test");
  const invitation = await invite(email);
  await audit(owner, "account-invitation");
  await button(members, "Withdraw the invitation of mistake@example.test").click();
  await expect.poll(() => members.innerText()).not.toContain("mistake@");

  const page = await stranger(url);
  async function join(address, password) {
    await page.goto(address);
    await field(page, "Your name").fill("Member");
    await field(page, "Password").fill(password);
    await button(page, "Join").click();
  }
  await join(withdrawn, PASSWORD);
  await expectText(alert(page), "used, withdrawn or has expired");
  await page.goto(`${url}/join`);
  await expectText(page.getByRole("main"), "This link holds no invitation");
  await join(invitation, "short");
  await expectText(alert(page), "The password must have 12 characters or more.");
  await audit(page, "join");
  await field(page, "Password").fill(PASSWORD);
  await button(page, "Join").click();
  await expectText(region(page, "Trust level"), /You can't start work[\s\S]*observer/);
  await expectText(region(page, "Sandbox"), "Only the server's owner can change this.");
  expect(await button(page, "Start task").count()).toBe(0);
  await audit(page, "start-observer");

  await owner.reload();
  await expectText(members, "Remove");
  const saved = owner.waitForResponse(/roster/);
  await field(members, `Trust level of ${email}`).selectOption("builder");
  await saved;
  await audit(owner, "account-owner");
  await page.reload();
  await field(page, "Task").fill("A private draft");
  await link(page, "Settings").click();
  await expectText(page.getByRole("main"), /Member\s+member@example.test[\s\S]*Builder/);
  expect(await region(page, "Members").count()).toBe(0);

  const tokens = region(page, "API tokens");
  await field(tokens, "Name of a new token").fill("nightly");
  await button(tokens, "Make a token").click();
  const token = await tokens.locator("code").innerText();
  const program = createClient(url, token);
  expect(await program.call("GET /me")).toMatchObject({ httpStatus: 200, trustLevel: "builder" });
  await audit(page, "account-token");
  await page.reload();
  await expectText(tokens, `ending ${token.slice(-4)}`);
  expect(await page.content()).not.toContain(token);
  await button(tokens, "Revoke nightly").click();
  await confirm(page, "Revoke the token");
  expect(await program.call("GET /me")).toMatchObject({ httpStatus: 401 });

  await button(page, "Sign out").click();
  await page.waitForURL(`${url}/login`);
  expect(await page.evaluate("JSON.stringify(localStorage)")).not.toContain("A private draft");
  await page.goto(`${url}/batches`);
  await field(page, "Email").fill(email);
  await field(page, "Password").fill("not the password");
  await button(page, "Sign in").click();
  await expectText(alert(page), "The email address or the password is wrong");
  await field(page, "Password").fill(PASSWORD);
  await button(page, "Sign in").click();
  await expectText(page.getByRole("main"), "No batches yet");

  await button(members, `Remove ${email}`).click();
  await confirm(owner, "Remove the member");
  await page.waitForURL(`${url}/login?next=%2Fbatches`);
});

test("a GitHub token is tested and saved, and a task's pull request is linked and merged", async () => {
  const hosted = github.host(SUM);
  const page = await visit(stage.product, "/account");
  const section = region(page, "GitHub");
  await field(section, "GitHub token").fill("ghp_madeUpAndWrong33334444");
  await button(section, "Test and save").click();
  await expectText(alert(page), /token/i);
  await field(section, "GitHub token").fill(GITHUB_TOKEN);
  await button(section, "Test and save").click();
  await expectText(section, /Your token\s+ending 2222/);
  expect(await page.content()).not.toContain(GITHUB_TOKEN);

  const { id } = await stage.play(
    { executor: [FIX_WITH_TEST, submitWork()] },
    { repo: hosted.name, workflow: "quick", checks: [] },
  );
  await page.goto(`${stage.product.url}/tasks/${id}`);
  expect(await link(page, "Pull request #1").getAttribute("href")).toBe(`${github.url}/${hosted.name}/pull/1`);
  await page.locator("[aria-label^='sum.js after']").first().waitFor({ state: "attached" });
  await audit(page, "task-pull-request");
  github.intercept(/merge$/, () => ({ status: 405, body: { message: "Pull Request is not mergeable" } }));
  await button(page, "Merge").click();
  await button(page, "Merge it").click();
  await expectText(page.getByRole("alertdialog").getByRole("alert"), "not mergeable");
  await confirm(page, "Merge it");
  await link(page, "Pull request #1, merged").waitFor();
  expect(git(hosted.folder, "show", "main:sum.js")).toBe(FIXED_SUM.trim());

  await link(page, "Settings").click();
  await button(section, "Remove the GitHub token").click();
  await field(section, "GitHub token").waitFor();
  expect(await stage.product.call("GET /github")).toMatchObject({ connection: null });
});

test("the API's page needs no sign-in, lists every route, and describes their fields", async () => {
  const { url } = stage.product;
  const page = await stranger(url);
  await page.goto(`${url}/docs/api#postBatches`);
  const batches = region(page, "Batches");
  await expectText(batches.getByRole("table", { name: "Parameters" }), /Idempotency-Key[\s\S]*In the header/);
  const body = batches.getByRole("table", { name: "Body" });
  await button(body, "tasks").click();
  await expectText(body, /mode\s+string, optional\s+One of plan, execute\. Default: execute\./);
  await expectText(batches.getByRole("table", { name: "Answer 202" }), /taskIds\s+list of string/);
  await expectText(
    batches,
    `curl -X POST ${url}/api/batches -H "Authorization: Bearer $TOKEN" -H "Content-Type: application/json" -d '{"tasks":[{"task":"TASK"}]}'`,
  );
  await audit(page, "api-body");

  const { paths } = await stage.product.call("GET /openapi.json");
  const routes = Object.values(paths).flatMap((methods) => Object.keys(methods));
  expect(await page.getByRole("listitem").count()).toBe(routes.length);
  await page.getByRole("button", { name: "GET /api/agent/status/{id}" }).click();
  await button(region(page, "Tasks"), "waiting").click();
  await expectText(
    region(page, "Tasks"),
    /kind\s+string\s+One of plan, review, command, question, key\.[\s\S]*command\s+string, optional/,
  );
  await audit(page, "api-answer");
});
