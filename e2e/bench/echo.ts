import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import { WebSocketServer } from "ws";
import { launchChromium, signIn, WIDE } from "../browser/chromium.ts";
import type { Product } from "../support/product.ts";
import { percentile } from "./stopwatch.ts";

const KEYS = 100;
const WARM_UP_KEYS = 10;
/** A quick typist's pace, and no multiple of a frame, so that keys fall on every part of one. */
const PAUSE_MS = 57;
const SCREEN = "[role=tabpanel][data-state=active] .xterm-rows";

/**
 * Times each `z` from its keydown to the end of the frame that first shows it. A change seen inside a frame's callbacks
 * is painted with that frame, and both pages here draw in one, so a task posted then runs just after the paint.
 */
const STOPWATCH = `{
  const screen = document.querySelector(${JSON.stringify(SCREEN)});
  const count = () => screen.textContent.split("z").length;
  window.laps = [];
  let pressed = null;
  addEventListener("keydown", ({ timeStamp }) => { pressed = { timeStamp, before: count() }; }, true);
  new MutationObserver(() => {
    if (!pressed || count() <= pressed.before) return;
    const { timeStamp } = pressed;
    pressed = null;
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => laps.push(performance.now() - timeStamp);
    port2.postMessage(null);
  }).observe(screen, { childList: true, subtree: true, characterData: true });
}`;

const BARE_PAGE = `<div role="tabpanel" data-state="active"><pre class="xterm-rows"></pre></div><script>
  const socket = new WebSocket("ws://" + location.host);
  socket.onopen = () => document.querySelector("pre").append("ready");
  socket.onmessage = ({ data }) => requestAnimationFrame(() => document.querySelector("pre").append(data));
  addEventListener("keydown", ({ key }) => socket.send(key));
</script>`;

async function timeKeys(page: Page): Promise<number> {
  await page.evaluate(STOPWATCH);
  for (let typed = 1; typed <= WARM_UP_KEYS + KEYS; typed++) {
    await page.keyboard.press("z");
    do await sleep(PAUSE_MS);
    while ((await page.evaluate<number>("laps.length")) < typed);
  }
  const laps = (await page.evaluate<number[]>("laps")).slice(WARM_UP_KEYS);
  return percentile(laps, 0.95);
}

async function timeBareSocket(page: Page): Promise<number> {
  const server = createServer((_request, response) => response.setHeader("content-type", "text/html").end(BARE_PAGE));
  new WebSocketServer({ server }).on("connection", (socket) => socket.on("message", (key) => socket.send(String(key))));
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
    await page.getByText("ready").waitFor();
    return await timeKeys(page);
  } finally {
    server.close();
  }
}

/** The p95 of a key's echo in a shell of the owner's task `id`, beside that of a bare page with a loopback WebSocket. */
export async function measureEcho(
  product: Pick<Product, "loginUrl">,
  id: string,
): Promise<{ shell: number; bareSocket: number }> {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: WIDE });
    await signIn(page, product, `/tasks/${id}`);
    await page.getByRole("button", { name: "New shell" }).click();
    await page.locator(SCREEN, { hasText: /work\w* [$#]/ }).waitFor();
    return { shell: await timeKeys(page), bareSocket: await timeBareSocket(page) };
  } finally {
    await browser.close();
  }
}
