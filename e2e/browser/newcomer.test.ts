import { git, temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { startModelStandIn } from "@proofloop/engine/testing/models/index.ts";
import { needs } from "@proofloop/engine/testing/needs.ts";
import { hasBubblewrap } from "@proofloop/engine/testing/sandboxes.ts";
import { expect, onTestFinished, test } from "vitest";
import { KEY } from "../support/agents.ts";
import { filesHolding } from "../support/files.ts";
import { TOKEN } from "../support/product.ts";
import { useStage } from "../support/stage.ts";
import { SUM } from "../support/sum.ts";
import {
  alert,
  audit,
  button,
  diff,
  expectText,
  field,
  region,
  statusBar,
  submitTask,
  terminal,
  transcript,
} from "./page.ts";
import { useBrowser } from "./visit.ts";

const stage = useStage((agents) => ({
  PROOFLOOP_ANTHROPIC_URL: agents.url,
  PROOFLOOP_SANDBOX: hasBubblewrap ? "bubblewrap" : "none",
}));
const { visit, stranger, tolerate } = useBrowser();

test("a stranger is asked for the token, and then gets the page that they came for", async () => {
  tolerate(/status of 401/);
  const { url, loginUrl } = stage.product;
  const page = await stranger(url);
  await page.goto(`${url}/history`);
  await field(page, "Token or link").fill("a-guess");
  await button(page, "Sign in as the owner").click();
  await expectText(alert(page), "That token is wrong");
  await audit(page, "login");

  await field(page, "Token or link").fill(loginUrl);
  await button(page, "Sign in as the owner").click();
  await expectText(page.getByRole("main"), "No tasks yet");
  expect(page.url()).toBe(`${url}/history`);
  expect(await page.evaluate("document.cookie + JSON.stringify(localStorage)")).not.toContain(TOKEN);
  await audit(page, "history-empty");

  await page.goto(`${url}/tasks/no-such-task`);
  await expectText(page.getByRole("main"), "There is no such task");
});

test("the tour needs no key: its first attempt is caught, and its second is proven and delivered", async (context) => {
  needs(context, "bubblewrap", hasBubblewrap);
  const page = await visit(stage.product);
  expect(page.url()).toBe(`${stage.product.url}/`);
  await expectText(region(page, "Tour"), "Scripted");
  await audit(page, "start-new");

  await button(page, "Take the tour").click();
  await expectText(region(page, "The plan needs your approval"), "2 steps");
  await expectText(region(page, "Agent"), "Scripted");
  await expectText(statusBar(page), /bubblewrap sandbox[\s\S]*Scripted model/);
  await audit(page, "tour-plan");

  await button(page, "Approve plan").click();
  await expectText(transcript(page), /Proof, attempt 1\s+Failed/);
  await expectText(region(page, "Proof"), /Proven[\s\S]*sent back 1 earlier attempt/);
  await expectText(diff(page), "index < leftover");
  await expectText(terminal(page), "exit code 0");
  await audit(page, "tour-review");

  await button(page, "Approve and deliver").click();
  await expectText(region(page, "Delivered"), "git switch proofloop/");
  await audit(page, "tour-delivered");
  const [{ repo, result }] = (await (await stage.product.request("/agent/tasks")).json()).tasks;
  expect(git(repo, "show", `${result.branch}:src/split.js`)).toContain("index < leftover");
  expect((await stage.product.call("GET /memory")).notes).toEqual([]);

  await page.getByRole("link", { name: "History" }).click();
  await expectText(page.getByRole("row"), /Complete[\s\S]*Scripted[\s\S]*Proven/);
  expect(stage.agents.requests).toEqual([]);
});

test("a task waits for a key; one form tests and saves it, and it never comes back", async () => {
  const { product, agents } = stage;
  const wrongKey = "sk-ant-wrong-fedcba9876543210";
  const page = await visit(product);
  // The protocol gives a stream's pieces as they come, where Playwright gives only bodies that have ended.
  const received = [];
  const session = await page.context().newCDPSession(page);
  session.on("Network.dataReceived", ({ data = "" }) => received.push(atob(data)));
  session.on("Network.responseReceived", async ({ requestId, response }) => {
    received.push(JSON.stringify([response.url, response.headers]));
    const early = await session.send("Network.streamResourceContent", { requestId }).catch(() => null);
    const whole = early ? null : await session.send("Network.getResponseBody", { requestId }).catch(() => null);
    received.push(early ? atob(early.bufferedData) : whole?.body);
  });
  await session.send("Network.enable");

  await submitTask(page, { task: agents.cast({}).task, repo: temporaryRepository(SUM) });
  await region(page, "The task needs a key").getByRole("link", { name: "save a key" }).click();
  const form = page.getByRole("form", { name: "Connect a model" });
  await field(form, "API key").fill(wrongKey);
  await button(form, "Test and save").click();
  await expectText(alert(page), /key/i);
  await audit(page, "key-wrong");
  agents.rejections.length = 0;

  await field(form, "API key").fill(KEY);
  await button(form, "Test and save").click();
  await expectText(region(page, "Models"), `key ending ${KEY.slice(-4)}`);
  await expectText(statusBar(page), "anthropic/claude");
  await audit(page, "key-saved");
  const pages = [await page.content()];

  await page.goBack();
  await button(page, "Resume").click();
  await button(page, "Approve plan").waitFor();
  pages.push(await page.content(), await page.evaluate("JSON.stringify([localStorage, sessionStorage])"));
  await page.getByRole("link", { name: "New task" }).click();
  await button(page, "Remove Anthropic").click();
  await expectText(statusBar(page), "No model connected");

  expect(received.join("")).toMatch(/keyEnding[\s\S]*submit_plan/);
  for (const key of [KEY, wrongKey]) {
    expect([received.join(""), ...pages, product.output()].some((text) => text.includes(key))).toBe(false);
    expect(filesHolding(product.home, key)).toEqual([]);
  }
});

test("the same form takes a local model's URL, and says when nothing listens there", async () => {
  const start = () => startModelStandIn({ key: null, dialect: "ollama", models: ["tiny:1b"], script: () => ({}) });
  const [local, stopped] = [await start(), await start()];
  onTestFinished(() => local.close());
  await stopped.close();
  const page = await visit(stage.product);
  const form = page.getByRole("form", { name: "Connect a model" });
  await field(form, "API key").fill(KEY);
  await field(form, "Provider").selectOption("local");
  expect(await field(form, "API key").inputValue()).toBe("");
  await field(form, "Base URL").fill(`${stopped.url}/v1`);
  await button(form, "Test and save").click();
  await expectText(alert(page), new URL(stopped.url).host);
  await audit(page, "local-absent");

  await field(form, "Base URL").fill(`${local.url}/v1`);
  await button(form, "Test and save").click();
  await expectText(statusBar(page), "local/tiny:1b");
  await button(page, "Remove Local model").click();
  await expectText(statusBar(page), "No model connected");
});
