import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { noisyPng } from "@proofloop/engine/testing/pictures.ts";
import { expect, test } from "vitest";
import { call, calls, heardIn, submitWork, write } from "../support/agents.ts";
import { gate, useStage } from "../support/stage.ts";
import { CHECKS, FIX, FIX_WITH_TEST, SUM } from "../support/sum.ts";
import { NARROW, WIDE } from "./chromium.ts";
import {
  alert,
  audit,
  button,
  composer,
  expectText,
  field,
  region,
  sendMessage,
  statusBar,
  transcript,
} from "./page.ts";
import { useBrowser } from "./visit.ts";

const stage = useStage();
const { visit, tolerate } = useBrowser();

const option = (page, name) => page.getByRole("option", { name });
const mutate = (name, input) => stage.product.request(`/trpc/${name}`, input, { "content-type": "application/json" });

/** Gives a box a file as a paste or a drop does. */
function give(box, way, { name, bytes }) {
  return box.evaluate(
    (element, [way, name, data]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))], name));
      const init = { bubbles: true, cancelable: true, clipboardData: transfer, dataTransfer: transfer };
      element.dispatchEvent(way === "paste" ? new ClipboardEvent(way, init) : new DragEvent(way, init));
    },
    [way, name, bytes.toString("base64")],
  );
}

test("a task starts with a saved repository, a mention, an image and a model, and its plan is edited", async () => {
  const repo = temporaryRepository({ ...SUM, "docs/résumé 1.md": "Sums are whole numbers.\n", ".env": "A=1\n" });
  writeFileSync(join(repo, "DRAFT.md"), "Not committed.\n");
  await mutate("saveRepository", { location: repo, checks: CHECKS });
  const steps = ["Flip the sign", "Rewrite it in Rust", "Add a test"].map((title) => ({
    title,
    files: ["sum.js"],
    risk: "low",
  }));
  const looks = [call("read", { path: "sum.js" }), call("search", { pattern: "sum" }), call("list", {})];
  const play = stage.agents.cast({
    planner: [calls(...looks), calls(call("submit_plan", { summary: "Make it add.", steps, risks: [] }))],
    executor: [FIX_WITH_TEST, submitWork()],
  });
  const page = await visit(stage.product);
  const form = page.getByRole("form", { name: "New task" });
  await form.getByTitle(repo).click();
  await field(form, "Include uncommitted work").check();
  await field(form, "Task").fill(`${play.task} as `);
  await page.keyboard.type("@");
  await option(page, "sum.js").waitFor();
  await audit(page, "start-mentions");
  expect(await option(page, ".env").count()).toBe(0);
  await page.keyboard.type("dcs1");
  await option(page, "sum.js").waitFor({ state: "detached" });
  await page.keyboard.press("Enter");
  await give(field(form, "Task"), "drop", { name: "notes.txt", bytes: Buffer.from("No image.") });
  await expectText(alert(page), "notes.txt can't be read as an image");
  await give(field(form, "Task"), "paste", { name: "large.png", bytes: noisyPng(2000, 500) });
  await page.getByAltText("Attachment 1").waitFor();

  await field(form, "Model").click();
  await expectText(option(page, "claude-sonnet-5-6"), "$2 / $10");
  await audit(page, "start-models");
  await page.keyboard.type("opus-5-6");
  await page.keyboard.press("Enter");
  await page.reload();
  await button(form, "Options").click();
  await expect.poll(() => field(form, "Checks, one to a line").inputValue()).toBe(CHECKS[0]);
  await field(form, "Budget in dollars").fill("5");
  await button(form, "Start task").click();

  await button(page, "Edit the plan").click();
  const [brief] = play.requests("planner");
  expect(brief).toMatchObject({ model: "claude-opus-5-6", images: [{ mediaType: "image/jpeg" }] });
  expect(heardIn(brief)).toContain("Sums are whole numbers.");
  const picture = transcript(page).getByAltText("Attachment 1");
  await expect.poll(() => picture.evaluate((image) => image.naturalWidth)).toBe(1568);
  await button(transcript(page), "Read 1 file, searched for 1 pattern, listed 1 folder").click();
  await expectText(transcript(page), /Search\s+sum/);

  await field(page, "Summary").fill("Make it add, with care.");
  await button(page, "Remove step 2").click();
  await page.keyboard.press("Alt+ArrowUp");
  await button(page, "Add a step").click();
  await button(page, "Approve edited plan").click();
  await expectText(alert(page), "Step 3 is empty");
  await field(page, "Step 3").fill("Mind the floats");
  await page.reload();
  await page.setViewportSize(NARROW);
  await button(page, "Edit the plan").click();
  await field(page, "Step 3").waitFor();
  await audit(page, "plan-editing");
  await page.setViewportSize(WIDE);
  await field(page, "Step 3").press("ControlOrMeta+Enter");
  await expectText(transcript(page), "You edited and approved the plan");
  await region(page, "Proof").waitFor();
  expect(heardIn(play.requests("executor")[0])).toMatch(
    /with care\.\s+1\. Add a test \(sum\.js\)\s+2\. Flip the sign \(sum\.js\)\s+3\. Mind the floats/,
  );
  await transcript(page)
    .getByRole("button", { name: /^Edit sum\.js/ })
    .click();
  await page.waitForURL(/file=sum\.js/);

  await statusBar(page)
    .getByRole("button", { name: /cached.*of \$5\.00/ })
    .click();
  await expectText(page.getByRole("dialog"), /Planner\s+[\d,]+\s+<?\$[\s\S]*Executor[\s\S]*Dollars\s+\$4\./);
  await audit(page, "meter");
  const id = new URL(page.url()).pathname.replace("/tasks/", "");
  expect(await (await stage.product.request(`/agent/task/${id}/patch`)).text()).toContain("+Not committed.");
  await expect.poll(async () => (await stage.product.task(id)).proof.hunks?.done).toBe(true);
});

test("messages are queued, withdrawn and sent, the agent is stopped, and a rewind and a fork are shown", async () => {
  const [first, never] = [gate(), gate()];
  const { id, requests } = await stage.play(
    {
      executor: [
        { text: "Starting.", ...calls(FIX), hold: first.opened },
        { text: "Adding notes.", ...calls(write("NOTES.md", "Notes.\n")) },
        (request) => (heardIn(request).includes("Go on") ? submitWork() : { text: "Musing.", hold: never.opened }),
        submitWork(),
      ],
    },
    { workflow: "quick", review: true },
  );
  const page = await visit(stage.product, `/tasks/${id}`);
  await expectText(transcript(page), "Starting.");
  const queue = region(page, "Queued messages");
  for (const text of ["Never mind this.", "Hurry this.", "Afterwards, tidy up."]) {
    await composer(page).fill(text);
    await composer(page).press("Alt+Enter");
    await expectText(queue, text);
    await expect.poll(() => composer(page).inputValue()).toBe("");
  }
  await composer(page).pressSequentially("See @");
  await option(page, "sum.js").waitFor();
  await audit(page, "composer-queue");
  await composer(page).pressSequentially("zero");
  await composer(page).press("Tab");
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "a.png", mimeType: "image/png", buffer: noisyPng(9, 9) });
  await page.getByAltText("Attachment 1").waitFor();
  await button(page, "Send").click();
  await expectText(transcript(page), "See @test/zero.test.js");
  await button(queue, "Withdraw").first().click();
  await queue.getByText("Never mind").waitFor({ state: "detached" });
  await button(queue, "Send now").first().click();
  await field(page, "Model").click();
  await page.keyboard.type("anthropic/claude-haiku-4-5");
  await page.keyboard.press("Enter");
  await expectText(transcript(page), /Hurry this\.[\s\S]*You changed the model to anthropic\/claude-haiku-4-5/);

  first.open();
  await expectText(transcript(page), "Musing.");
  expect(requests().at(-1)).toMatchObject({ model: "claude-haiku-4-5", images: [{ mediaType: "image/png" }] });
  expect(heardIn(requests().at(-1))).toMatch(/Hurry this\.[\s\S]*adding zero changes nothing/);
  expect(heardIn(requests().at(-1))).not.toMatch(/Never mind|tidy up/);
  await button(page, "Stop the agent").click();
  await region(page, "Cancelled").waitFor();
  await sendMessage(page, "Go on.");
  await region(page, "Proof").waitFor();
  expect(heardIn(requests().at(-1)).match(/Go on\.|tidy up|Never mind/g)).toEqual(["Go on.", "tidy up"]);

  await stage.product.call(`POST /agent/task/${id}/edit`, { path: "MINE.md", expected: null, to: { text: "Mine.\n" } });
  await expectText(transcript(page), /You edited\s+MINE\.md/);
  await stage.product.answer(id, "cancel");
  const fixed = (await stage.product.events(id)).find(({ type }) => type === "file_diff");
  const seq = Math.floor(fixed.id / 10) + 1;
  await stage.product.call(`POST /agent/task/${id}/rewind`, { seq });
  await expectText(transcript(page), "You rewound to “Edited sum.js”");
  const undone = (await page.getByRole("group", { name: "Undone" }).allInnerTexts()).join("\n");
  expect(undone).toMatch(/Adding notes\.[\s\S]*MINE\.md/);
  expect(undone).not.toMatch(/Starting\.|Edit\s+sum\.js/);
  await audit(page, "rewound");

  const fork = await stage.product.call(`POST /agent/task/${id}/fork`, { seq });
  await page.goto(`${stage.product.url}/tasks/${fork.id}`);
  await transcript(page)
    .getByRole("link", { name: (await stage.product.task(id)).name })
    .click();
  await page.waitForURL(`**/tasks/${id}`);
  await stage.product.answer(fork.id, "cancel");
});

test("a half-typed message is in every tab, a failed send keeps it, and a lost answer repeats nothing", async () => {
  tolerate(/net::ERR_/);
  const { id, requests } = await stage.play({}, { workflow: "quick" });
  const page = await visit(stage.product, `/tasks/${id}`);
  await region(page, "Complete").waitFor();
  await composer(page).fill("Half a");
  const second = await page.context().newPage();
  await second.goto(page.url());
  await composer(second).press("End");
  await composer(second).pressSequentially(" thought.");
  await second.close();
  await expect.poll(() => composer(page).inputValue()).toBe("Half a thought.");

  await page.route("**/trpc/message*", (route) => route.abort());
  await composer(page).press("Enter");
  await expectText(alert(page), "can't be reached");
  await page.reload();
  expect(await composer(page).inputValue()).toBe("Half a thought.");

  // The message arrives, but a hidden tab reads the log only now and then, so only asking can tell.
  await page.unrouteAll();
  await page.evaluate(() => {
    Object.defineProperty(document, "visibilityState", { value: "hidden" });
    const wait = window.setTimeout;
    window.setTimeout = (run, delay, ...rest) => {
      window.isResting ||= delay === 5000;
      return wait(run, delay === 5000 ? 600_000 : delay, ...rest);
    };
  });
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await expect.poll(() => page.evaluate(() => window.isResting)).toBe(true);
  let posts = 0;
  await page.route("**/trpc/message*", async (route) => {
    posts++;
    await route.fetch();
    await route.abort();
  });
  await composer(page).press("Enter");
  await expectText(alert(page), "can't be reached");
  expect(await composer(page).inputValue()).toBe("Half a thought.");
  await composer(page).press("Enter");
  await expect.poll(() => composer(page).inputValue()).toBe("");
  expect(posts).toBe(1);
  await stage.product.settled(id);
  expect(heardIn(requests().at(-1)).match(/Half a thought/g)).toHaveLength(1);
});
