// Makes docs/screenshot.png: the tour at its review, in the real product.
import { assetPath } from "@proofloop/engine/assets";
import { startProduct } from "../support/product.ts";
import { launchChromium, signIn, WIDE } from "./chromium.ts";

const browser = await launchChromium();
const product = await startProduct({ PROOFLOOP_SANDBOX: "bubblewrap" });
try {
  const page = await browser.newPage({ viewport: WIDE, colorScheme: "dark" });
  page.setDefaultTimeout(90_000);
  await signIn(page, product);
  await page.getByRole("button", { name: "Take the tour" }).click();
  await page.getByRole("button", { name: "Approve plan" }).click();
  await page.getByRole("button", { name: "Approve and deliver" }).waitFor();
  await page
    .getByRole("button", { name: /split\.test\.js/ })
    .first()
    .click();
  await page.getByRole("button", { name: /^Modified split\.js/ }).click();
  await page.getByRole("button", { name: /^Defended/ }).waitFor();

  // The tour's file is short, so the output gets the rest of the room.
  await page.getByRole("separator", { name: "Resize the output" }).hover({ force: true });
  await page.mouse.down();
  await page.mouse.move(WIDE.width / 2, 380, { steps: 5 });
  await page.mouse.up();
  await page.getByRole("contentinfo").click();
  await page.waitForTimeout(1000);
  await page.screenshot({ path: assetPath("docs", "screenshot.png") });
} finally {
  await browser.close();
  await product.stop();
}
