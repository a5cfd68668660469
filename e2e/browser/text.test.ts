import { temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { expect, test } from "vitest";
import { bash, call, calls, heardIn, submitWork, write } from "../support/agents.ts";
import { gate, useStage } from "../support/stage.ts";
import { CHECKS, SUM } from "../support/sum.ts";
import { audit, button, composer, diff, expectText, field, region, submitTask, terminal, transcript } from "./page.ts";
import { useBrowser } from "./visit.ts";

const stage = useStage();
const { visit } = useBrowser();

const html = (where) => `<img src=x id=${where} onerror=console.error(1)>`;

test("HTML in a task, a plan, a reply, a file's name and its contents, and output stays text", async () => {
  const file = `${html("name")} #1&.html`;
  const plan = { summary: html("plan"), steps: [{ title: html("step"), files: [file], risk: "high" }], risks: [] };
  const play = stage.agents.cast(
    {
      planner: [calls(call("submit_plan", plan))],
      executor: [
        {
          text: `${html("reply")}\n\n![pixel](${stage.agents.url}/pixel.png) [run](javascript:console.error(1))`,
          ...calls(write(file, `${html("contents")}\n`), bash(`echo '${html("output")}'`)),
        },
        submitWork([html("claim")]),
      ],
    },
    html("task"),
  );
  const page = await visit(stage.product);
  await submitTask(page, { task: play.task, repo: temporaryRepository(SUM) }, { "Checks, one to a line": CHECKS[0] });
  await button(page, "Approve plan").waitFor();
  for (const where of ["task", "plan", "step"]) await expectText(region(page, "Editor"), html(where));
  await button(page, "Approve plan").click();
  await button(page, "Approve and deliver").waitFor();

  for (const where of ["task", "reply", "claim"]) await expectText(transcript(page), html(where));
  await region(page, "Changed files").getByRole("button", { name: file }).click();
  await page.reload();
  await expectText(diff(page), html("contents"));
  await page.getByRole("tab", { name: "Agent" }).click();
  await expectText(terminal(page), html("output"));
  expect(await page.locator("img, a[href^=javascript]").count()).toBe(0);
  expect(await page.title()).toContain(html("task"));
  await audit(page, "hostile-text");

  await page.getByRole("link", { name: "History" }).click();
  await expectText(page.getByRole("table"), html("task"));
  expect(await page.locator("img").count()).toBe(0);
});

test("the Enter that confirms a Japanese candidate sends nothing, and the next one does", async () => {
  const { id, requests } = await stage.play({}, { mode: "plan" });
  const page = await visit(stage.product, `/tasks/${id}`);
  const input = await page.context().newCDPSession(page);
  const enter = (windowsVirtualKeyCode) =>
    input.send("Input.dispatchKeyEvent", { type: "keyDown", key: "Enter", windowsVirtualKeyCode, text: "\r" });
  const compose = (text) => input.send("Input.imeSetComposition", { text, selectionStart: 2, selectionEnd: 2 });
  const posts = [];
  page.on("request", (request) => request.method() === "POST" && posts.push(request.url()));

  await button(page, "Reject").click();
  await compose("中止");
  await input.send("Input.insertText", { text: "中止" });
  await enter(229);
  expect(await field(page, "Reason").inputValue()).toBe("中止");
  await button(page, "Back").click();

  await composer(page).focus();
  const confirm = (windowsVirtualKeyCode) =>
    input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode });
  // Chrome's order: the key comes inside the composition.
  await compose("日本");
  await confirm(13);
  await input.send("Input.insertText", { text: "日本" });
  // Safari's order: the composition has ended, and only the key's code tells.
  await compose("語で");
  await input.send("Input.insertText", { text: "語で" });
  await confirm(229);
  expect(await composer(page).inputValue()).toBe("日本語で");

  await page.keyboard.press("Enter");
  await expect.poll(() => heardIn(requests("planner").at(-1))).toContain("日本語で");
  await expect.poll(() => composer(page).inputValue()).toBe("");
  expect(posts).toEqual([expect.stringContaining("/message")]);
});

test("a reader who scrolls up keeps their place and selection while 5,000 entries arrive, and follows again at the bottom", async () => {
  const [more, last] = [gate(), gate()];
  const paragraphs = (name) => Array.from({ length: 100 }, (_, place) => `${name} ${place}.`).join("\n\n");
  // A call that lacks its fields is the quickest entry that the engine can make.
  const entries = (name, length) =>
    calls(...Array.from({ length }, (_, place) => call("edit", { path: name + place })));
  const { id } = await stage.play(
    {
      executor: [
        { text: paragraphs("Early"), ...entries("a", 1000), hold: more.opened },
        ...["b", "c", "d", "e"].map((name) => entries(name, 1000)),
        { text: paragraphs("Later"), ...submitWork(), hold: last.opened },
      ],
    },
    { workflow: "quick", agent_limits: { executor: 1_000_000 } },
  );
  const page = await visit(stage.product, `/tasks/${id}`);
  await expectText(transcript(page), "Early 99.");
  const line = transcript(page).getByText("Early 20.");
  await line.click({ clickCount: 3 });
  await button(page, "Latest").waitFor();
  const place = await line.boundingBox();

  more.open();
  await transcript(page).getByText("Later 99.").waitFor({ timeout: 90_000 });
  expect(await line.boundingBox()).toEqual(place);
  expect(await page.evaluate(() => getSelection().toString().trim())).toBe("Early 20.");

  await button(page, "Latest").click();
  last.open();
  await region(page, "Complete").waitFor();
  const gap = () => transcript(page).evaluate((box) => box.scrollHeight - box.scrollTop - box.clientHeight);
  await expect.poll(gap).toBeLessThan(2);
  expect(await transcript(page).getByRole("button").count()).toBeLessThan(400);

  await transcript(page).evaluate((box) => box.scrollTo(0, box.scrollHeight / 2));
  await expectText(transcript(page), /Edit\s+c\d+/);
});
