import { temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { needs } from "@proofloop/engine/testing/needs.ts";
import { DESKTOP_PARTS, DESKTOP_SANDBOX, hasDesktopParts } from "@proofloop/engine/testing/sandboxes.ts";
import { beforeEach, expect, test } from "vitest";
import { bash, call, calls, edit, heardIn, submitWork } from "../support/agents.ts";
import { lastResult, onElement, SHOP, VEIL } from "../support/shop.ts";
import { gate, useStage } from "../support/stage.ts";
import { NARROW, WAIT_MS, WIDE } from "./chromium.ts";
import { audit, button, expectText, region, transcript } from "./page.ts";
import { useBrowser } from "./visit.ts";

const stage = useStage((agents) => ({ ...agents.variables, ...DESKTOP_SANDBOX }));
const { visit, tolerate } = useBrowser();
beforeEach((context) => needs(context, DESKTOP_PARTS, hasDesktopParts));

test("an agent fixes a visible bug and confirms it in its browser, and the review shows before and after", async () => {
  tolerate(/Off the origin: http:\/\/p3000-\w+\.localhost|An old complaint|status of 404/);
  const open = calls(call("browser", { action: "open", url: "localhost:3000" }));
  const pay = onElement('button "Pay now"', { action: "click" });
  const steps = [{ title: "Lift the veil", files: ["public/style.css"], risk: "low" }];
  const planner = [
    calls(call("submit_plan", { summary: "Fix it.", steps, risks: [], preview: { pages: ["/about.html"] } })),
  ];
  const executor = [
    ...[calls(bash("node server.js", { background: true })), open, pay, calls(call("screen", {}))],
    calls(edit("public/style.css", VEIL, "h1 { background: url(logo.png); }\n")),
    ...[open, onElement('textbox "Name"', { action: "type", text: "Zoë", submit: true }), pay, submitWork()],
  ];
  const repo = temporaryRepository(SHOP);
  const { id, requests } = await stage.play({ planner, executor }, { repo, checks: ["true"], review: true });
  const { proof } = await stage.product.settled(id);
  const told = requests("executor").map(lastResult);
  expect(told[2]).toMatch(/heading "Your cart".*Error: Console: An old complaint/s);
  expect(told[3]).not.toContain("Paid");
  expect(told[4]).toContain("Your cart");
  expect(told[7]).toContain('text "Thanks, Zoë"');
  expect(told[8]).toContain('text "Paid"');
  expect(heardIn(requests("reviewer")[0])).toContain("The page / has a new error: Network: 404 for /logo.png");
  expect(proof.visual).toMatchObject({
    problems: [],
    pages: [
      { path: "/", newErrors: ["Network: 404 for /logo.png"], difference: { share: expect.closeTo(0.85, 1) } },
      { path: "/about.html", newErrors: [], difference: { pixels: 0 } },
    ],
  });

  const page = await visit(stage.product, `/tasks/${id}`);
  await expectText(region(page, "Proof"), "1 of 2 pages changed. 1 new error.");
  await button(page, "See the pages").click();
  await expectText(region(page, "The page /"), /8\d\.\d% differs.*404 for \/logo\.png.*Before.*After.*Difference/s);
  const widths = () =>
    region(page, "The page /")
      .getByRole("img")
      .evaluateAll((all) => all.map((each) => each.naturalWidth));
  await expect.poll(widths).toEqual([1280, 1280, 1280]);
  await audit(page, "pages");

  await button(page, "Preview").click();
  await audit(page, "preview-stopped");
  await button(page, "Start the server").click();
  await expectText(page.frameLocator("iframe").locator("h1"), "Your cart");
  expect((await stage.product.task(id)).status).toBe("awaiting_review");
}, 180_000);

test("a person watches the desktop, takes control, types and hands it back", async () => {
  const taken = gate();
  const executor = [
    calls(call("keyboard", { text: "echo The agent was here\n" })),
    () => taken.opened.then(() => calls(call("keyboard", { text: "rm mine.txt\n" }))),
    calls(call("screen", {})),
    submitWork(),
  ];
  const { id, requests } = await stage.play({ executor }, { workflow: "quick", checks: [], review: true });
  const page = await visit(stage.product, `/tasks/${id}`);
  await button(page, "Desktop, running").click();
  const desktop = region(page, "Desktop");
  const width = () =>
    desktop
      .locator("canvas")
      .last()
      .evaluate((canvas) => canvas.width);
  await expectText(desktop, "You are watching");
  expect(await width()).toBe(1280);
  await audit(page, "desktop");

  await button(page, "Take control").click();
  await expectText(desktop, "You have control");
  await expect.poll(width, { timeout: WAIT_MS }).toBeCloseTo((await desktop.boundingBox()).width, -1);
  taken.open();
  await expectText(transcript(page), "rm mine.txt");
  await page.keyboard.type("echo typed by hand | tee mine.txt\n", { delay: 20 });
  expect(requests("executor")).toHaveLength(2);
  await page.keyboard.press("Control+`");
  await expect.poll(width, { timeout: WAIT_MS }).toBe(1280);

  await stage.product.settled(id);
  const told = requests("executor").map(lastResult);
  expect(told[2]).toMatch(/the person has taken control.*not carried out/s);
  expect(told[3]).toMatch(/1280×800.*typed by hand/s);
  expect(await (await stage.product.request(`/agent/task/${id}/patch`)).text()).toContain("+typed by hand");

  // With no agent at work, what they save there is their own edit.
  await button(page, "Take control").click();
  await expectText(desktop, "You have control");
  await page.setViewportSize(NARROW);
  await page.getByRole("tablist", { name: "Panes" }).waitFor();
  await expectText(desktop, "You have control");
  await page.setViewportSize(WIDE);
  await page.getByRole("tablist", { name: "Panes" }).waitFor({ state: "detached" });
  await expectText(desktop, "You have control");
  await page.keyboard.type("echo more > later.txt\n", { delay: 20 });
  await expectText(transcript(page), /Your terminal changed\s+later\.txt/s);
  await audit(page, "desktop-control");
}, 180_000);
