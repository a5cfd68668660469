import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";
import { NARROW, WAIT_MS, WIDE } from "./chromium.ts";

export const button = (within: Page | Locator, name: string): Locator =>
  within.getByRole("button", { name, exact: true });
export const field = (within: Page | Locator, name: string): Locator => within.getByLabel(name, { exact: true });
export const region = (page: Page, name: string): Locator => page.getByRole("region", { name, exact: true });
export const transcript = (page: Page): Locator => page.getByRole("log", { name: "Transcript" });
export const composer = (page: Page): Locator => field(page, "Message to the agent");
export const statusBar = (page: Page): Locator => page.getByRole("contentinfo");
export const diff = (page: Page): Locator =>
  page.locator(".monaco-editor:not(.original-in-monaco-diff-editor) .view-lines");
export const terminal = (page: Page): Locator => page.locator(".xterm-rows");
/** Next keeps an alert of its own outside the page, to announce routes. */
export const alert = (page: Page): Locator => page.getByRole("main").getByRole("alert");

/** Waits until the visible text holds `text`. Monaco's no-break spaces count as spaces. */
export async function expectText(locator: Locator, text: string | RegExp): Promise<void> {
  const read = async (): Promise<string> => (await locator.allInnerTexts()).join("\n").replaceAll("\u00a0", " ");
  await expect.poll(read, { timeout: WAIT_MS }).toMatch(text);
}

export async function sendMessage(page: Page, text: string): Promise<void> {
  await composer(page).fill(text);
  await composer(page).press("Enter");
}

/** Fills the start page's form and sends it. `options` go by their labels. */
export async function submitTask(
  page: Page,
  { task, repo = "", branch = "" }: { task: string; repo?: string; branch?: string },
  options: Record<string, string> = {},
): Promise<void> {
  const form = page.getByRole("form", { name: "New task" });
  await field(form, "Repository").fill(repo);
  await field(form, "Branch").fill(branch);
  await field(form, "Task").fill(task);
  for (const [label, value] of Object.entries(options)) {
    if (!(await field(form, label).isVisible())) await button(form, "Options").click();
    await field(form, label).fill(value);
  }
  await button(form, "Start task").click();
}

async function photograph(page: Page, path: string): Promise<void> {
  const viewport = page.viewportSize() ?? WIDE;
  const looks = [
    ["narrow-light", NARROW, "light"],
    ["narrow-dark", NARROW, "dark"],
    ["light", WIDE, "light"],
    ["dark", WIDE, "dark"],
  ] as const;
  for (const [name, size, colorScheme] of looks) {
    await page.setViewportSize(size);
    await page.emulateMedia({ colorScheme });
    await page.waitForTimeout(300);
    await page.screenshot({ path: `${path}-${name}.png` });
  }
  await page.setViewportSize(viewport);
}

/** Once for each document. Left to itself, the builder sends and compiles over a megabyte twice for each look. */
async function loadAxe(page: Page): Promise<void> {
  for (const frame of page.frames()) {
    if (await frame.evaluate('"axe" in window')) continue;
    await frame.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  }
}

/** Fails on any axe violation or sideways scroll. `PROOFLOOP_TEST_SHOTS` names a folder for pictures of each state. */
export async function audit(page: Page, state: string): Promise<void> {
  async function violations(): Promise<string[]> {
    await loadAxe(page);
    // Every rule runs either way. This spares axe from describing each element that passed.
    const axe = new AxeBuilder({ page, axeSource: "void 0" }).options({ resultTypes: ["violations"] });
    const { violations } = await axe.setLegacyMode().analyze();
    return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
  }
  // Polled, because Monaco gets its labels a moment after it appears.
  await expect.poll(violations, { message: state, interval: 500, timeout: WAIT_MS }).toEqual([]);
  expect.soft(await page.evaluate("document.documentElement.scrollWidth - innerWidth"), state).toBe(0);
  const folder = process.env.PROOFLOOP_TEST_SHOTS;
  if (folder) await photograph(page, join(folder, state));
}
