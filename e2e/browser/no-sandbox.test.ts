import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { temporaryFolder } from "@proofloop/engine/testing/folders.ts";
import { expect, onTestFinished, test } from "vitest";
import { startProduct } from "../support/product.ts";
import { audit, button, expectText, region, statusBar } from "./page.ts";
import { useBrowser } from "./visit.ts";

const { visit } = useBrowser();

/** This machine's programs but bubblewrap, and a Docker socket that does not exist. */
function bareMachine() {
  const folder = temporaryFolder();
  const taken = new Set(["bwrap"]);
  for (const place of process.env.PATH.split(delimiter).filter((path) => existsSync(path))) {
    for (const program of readdirSync(place).filter((name) => !taken.has(name))) {
      taken.add(program);
      symlinkSync(resolve(place, program), join(folder, program));
    }
  }
  return { PROOFLOOP_SANDBOX: "auto", PATH: folder, DOCKER_HOST: `unix://${folder}/docker.sock` };
}

test("with no sandbox nothing runs until the person consents, and then every page says so", async () => {
  const product = await startProduct(bareMachine());
  onTestFinished(() => product.stop());
  const page = await visit(product);
  const label = page.getByRole("complementary", { name: "No sandbox" });
  await expectText(region(page, "Sandbox"), "Install and start Docker");
  if (process.platform === "linux") await expectText(region(page, "Sandbox"), "apt install bubblewrap");
  expect(await button(page, "Go on without a sandbox").isDisabled()).toBe(true);
  await audit(page, "sandbox-missing");
  await button(page, "Take the tour").click();
  await expectText(region(page, "The sandbox is not available"), "Install and start Docker");
  await audit(page, "stop-sandbox");

  await page.getByRole("checkbox", { name: "I understand" }).check();
  await button(page, "Go on without a sandbox").click();
  await expectText(label, "Commands run directly on the server");
  await audit(page, "sandbox-consented");
  await button(page, "Resume").click();
  await button(page, "Approve plan").waitFor();
  await expectText(statusBar(page), "No sandbox");
  expect(await label.isVisible()).toBe(true);
  await page.goto(`${product.url}/history`);
  await label.getByRole("link", { name: "Get a sandbox" }).click();

  await button(page, "Withdraw consent").waitFor();
  await audit(page, "start-no-sandbox");
  await button(page, "Withdraw consent").click();
  await expectText(region(page, "Sandbox"), "Tasks need a sandbox");
  expect(await label.count()).toBe(0);
  expect(await button(page, "Go on without a sandbox").isDisabled()).toBe(true);
});
