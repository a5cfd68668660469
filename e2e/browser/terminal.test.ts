import { needs } from "@proofloop/engine/testing/needs.ts";
import { hasBubblewrap } from "@proofloop/engine/testing/sandboxes.ts";
import { beforeEach, expect, test } from "vitest";
import { bash, calls, heardIn, submitWork } from "../support/agents.ts";
import { useStage } from "../support/stage.ts";
import { FIX_WITH_TEST } from "../support/sum.ts";
import { addMember } from "../support/users.ts";
import { NARROW, WIDE } from "./chromium.ts";
import { audit, button, expectText, region } from "./page.ts";
import { useBrowser } from "./visit.ts";

const stage = useStage((agents) => ({ ...agents.variables, PROOFLOOP_SANDBOX: "bubblewrap" }));
const { visit, stranger, tolerate } = useBrowser();
beforeEach((context) => needs(context, "bubblewrap", hasBubblewrap));

const panel = (page) => region(page, "Command output");
const tab = (page, name) => panel(page).getByRole("tab", { name, exact: true });
const screen = (page) => panel(page).locator("[role=tabpanel][data-state=active] .xterm-rows");
const hasFocus = (locator) => locator.evaluate((element) => element.contains(document.activeElement));
const keyboardOf = (page, number) => panel(page).getByRole("textbox", { name: `Shell ${number}` });

async function enter(page, number) {
  await tab(page, `Shell ${number}`).click();
  await expect.poll(() => hasFocus(keyboardOf(page, number))).toBe(true);
}

async function run(page, line) {
  await page.keyboard.type(`${line}\n`);
}

test("a person works in shells beside the agent, and finds them again after a reload and in a second tab", async () => {
  const { product } = stage;
  const play = await stage.play(
    { executor: [FIX_WITH_TEST, calls(bash("printf '\\e[35mpurple\\e[0m\\n'; node --test | grep ^ok")), submitWork()] },
    { review: true, workflow: "quick", hunk_seconds: 0 },
  );
  await product.settled(play.id);
  const page = await visit(product, `/tasks/${play.id}?view=task`, {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  await tab(page, "Agent").click();
  await screen(page).locator(".xterm-fg-5", { hasText: "purple" }).waitFor();
  await screen(page).locator(".xterm-fg-2", { hasText: "ok 1" }).waitFor();
  expect(heardIn(play.requests("executor").at(-1))).toContain("purple\nok 1");

  await page.keyboard.press("`");
  await expect.poll(() => hasFocus(keyboardOf(page, 1))).toBe(true);
  await run(page, "git status --short; echo in-$PWD");
  await expectText(screen(page), /M sum\.js.*in-\/workspace/s);
  await run(page, "touch .sum.js.swp; echo by-hand > notes.txt; echo $((6 * 7)); sleep 500");
  await expectText(screen(page), "42");
  await page.getByText("notes.txt", { exact: true }).first().waitFor();
  expect(await (await product.request(`/agent/task/${play.id}/patch`)).text()).not.toContain(".swp");
  await page.keyboard.press("Control+c");
  await run(page, "echo code-$? wide-$(( $(stty size | cut -d' ' -f2) > 80 ))");
  await expectText(screen(page), "code-130 wide-1");
  await audit(page, "shell");
  await page.setViewportSize(NARROW);
  await page.getByRole("tab", { name: "Output" }).click();
  await expectText(screen(page), "code-130 wide-1");
  await audit(page, "shell-on-a-phone");
  await page.setViewportSize(WIDE);
  await page.getByRole("tab", { name: "Output" }).waitFor({ state: "detached" });
  await expectText(screen(page), "code-130 wide-1");
  await enter(page, 1);

  // A link, a write to the clipboard, an image and markup, all of which stay text or do nothing.
  await page.evaluate("navigator.clipboard.writeText('mine')");
  await run(
    page,
    String.raw`printf '\e]8;;javascript:alert(1)\alink\e]8;;\a\e]52;c;dGhlaXJz\a\e]1337;File=inline=1:AAAA\a<img src=x>%s\n' -end`,
  );
  await expectText(screen(page), "link<img src=x>-end");
  expect(await panel(page).locator("a, img, [class*=xterm-underline]").count()).toBe(0);
  expect(await page.evaluate("navigator.clipboard.readText()")).toBe("mine");

  await run(page, String.raw`printf '\e[?1049h\e[2J\e[3;9Hfull-%s' screen; read -rsn1; printf '\e[?1049l'`);
  await expectText(screen(page), "full-screen");
  await page.reload();
  await expectText(screen(page), /^\s*full-screen\s*$/);
  const second = await page.context().newPage();
  await second.setViewportSize({ width: 1000, height: 900 });
  await second.goto(page.url());
  await expectText(screen(second), "full-screen");
  await enter(second, 1);
  await second.keyboard.press("q");
  await expectText(screen(page), "<img src=x>-end");
  await run(second, "echo wide-$(( $(stty size | cut -d' ' -f2) > 80 ))");
  await expectText(screen(page), "wide-0");
  await second.close();

  await button(page, "New shell").click();
  await expect.poll(() => hasFocus(keyboardOf(page, 2))).toBe(true);
  await run(page, "echo KEY=1 > .env; cat notes.txt");
  await expectText(screen(page), "by-hand");
  await expectText(panel(page).getByRole("status"), ".env (denied)");
  await button(panel(page), "Dismiss").click();
  await page.keyboard.press("Control+`");
  await expect.poll(() => hasFocus(keyboardOf(page, 2))).toBe(true);
  await page.keyboard.press("Control+`");
  await expect.poll(() => hasFocus(tab(page, "Shell 2"))).toBe(true);
  await page.keyboard.press("`");
  await expect.poll(() => hasFocus(keyboardOf(page, 2))).toBe(true);
  await run(page, "exit");
  await tab(page, "Shell 2").waitFor({ state: "detached" });
  await expect.poll(() => hasFocus(keyboardOf(page, 1))).toBe(true);

  tolerate(/ERR_INTERNET_DISCONNECTED|WebSocket connection/);
  await page.context().setOffline(true);
  await expectText(panel(page).getByRole("status"), "Reconnecting");
  await audit(page, "shell-offline");
  await page.context().setOffline(false);
  await expect.poll(() => panel(page).getByRole("status").count()).toBe(0);
  await enter(page, 1);
  await run(page, "echo back-$((1 + 1))");
  await expectText(screen(page), "back-2");

  await product.answer(play.id, "cancel");
  await expectText(panel(page).getByRole("status"), "The task ended");
  await expectText(screen(page), "back-2");
  await audit(page, "shell-ended");
  await button(page, "Open a new shell").click();
  await expect.poll(() => hasFocus(keyboardOf(page, 1))).toBe(true);
  await run(page, "cat notes.txt");
  await expectText(screen(page), "by-hand");
  await button(page, "Close this shell").click();
  await expect.poll(() => hasFocus(button(page, "New shell"))).toBe(true);
});

test("an observer is told why there is no shell", async () => {
  const { product, agents } = stage;
  const member = await addMember(product, "member@example.test");
  const id = await member.start({ task: agents.cast({}).task });
  await member.settled(id);
  await product.call(`PATCH /members/${member.id}`, { trustLevel: "observer" });
  const page = await stranger(product.url);
  const cookies = member.cookie.split("; ").map((pair) => pair.split(/=(.*)/));
  await page.context().addCookies(cookies.map(([name, value]) => ({ name, value, url: product.url })));
  await page.goto(`${product.url}/tasks/${id}`);
  await button(page, "New shell").click();
  await expectText(panel(page).getByRole("status"), "it takes builder to open a shell");
  await audit(page, "shell-refused");
});
