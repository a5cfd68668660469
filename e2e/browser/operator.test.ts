import { expect, test } from "vitest";
import { testTeam } from "../support/team.ts";
import { addMember } from "../support/users.ts";
import { audit, button, expectText, region } from "./page.ts";
import { useBrowser } from "./visit.ts";

const { visit } = useBrowser();

test("the owner is told that no worker has reported, and deletes a member's tasks with the member", async (context) => {
  const { product, addWorker } = await testTeam(context);
  const page = await visit(product, "/");
  await expectText(region(page, "Sandbox"), /No worker has reported[\s\S]*proofloop worker/);
  await audit(page, "start-no-worker");
  await addWorker();
  await expect
    .poll(async () => (await product.request("/trpc/overview")).text(), { timeout: 30_000 })
    .toContain('"noWorker":false');
  await button(page, "Check again").click();
  await expectText(region(page, "Sandbox"), "Running without a sandbox");

  const member = await addMember(product, "leaving@example.test");
  await member.settled(await member.start({ task: "Is left behind." }));
  const counted = async () => (await (await product.request("/metrics")).text()).match(/^proofloop_tasks\{.* [1-9]$/gm);
  expect(await counted()).toHaveLength(1);
  await page.goto(`${product.url}/account`);
  await button(page, "Remove leaving@example.test").click();
  await page.getByLabel("Also delete their tasks").check();
  await audit(page, "remove-member");
  await button(page, "Remove the member").click();
  await page.getByRole("alertdialog").waitFor({ state: "detached" });
  expect(await counted()).toBeNull();
  // Before the server stops, which the page would report.
  await page.close();
});
