import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout } from "node:timers/promises";
import type { Page } from "playwright-core";
import { call, calls, submitWork } from "../support/agents.ts";
import type { Stage } from "../support/stage.ts";
import { percentile } from "./stopwatch.ts";

const STAMPS = 100;
/** No multiple of a frame, so that events fall on every part of one. */
const PAUSE_MS = 110;

/** Each stamp is the time at which it was sent. A task posted from a frame's callbacks runs just after its paint. */
const STOPWATCH = `{
  const log = document.querySelector("[role=log]");
  const seen = new Set();
  window.laps = [];
  new MutationObserver(() => {
    const stamp = [...log.textContent.matchAll(/stamp(\\d{13})/g)].at(-1)?.[1];
    if (!stamp || seen.has(stamp)) return;
    seen.add(stamp);
    requestAnimationFrame(() => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => laps.push(Date.now() - stamp);
      port2.postMessage(null);
    });
  }).observe(log, { childList: true, subtree: true, characterData: true });
}`;

const BARE_PAGE = `<p role="log">ready</p><script>
  new EventSource("/events").onmessage = ({ data }) => document.querySelector("p").append(data);
</script>`;

async function stamp(): Promise<string> {
  await setTimeout(PAUSE_MS);
  return `stamp${Date.now()} `;
}

async function p95Of(page: Page): Promise<number> {
  await page.evaluate(STOPWATCH);
  while ((await page.evaluate<number>("laps.length")) < STAMPS) await setTimeout(1000);
  return percentile(await page.evaluate<number[]>("laps"), 0.95);
}

/** From the moment that the model begins a reply to the paint that shows it, so the log's append is included. */
export async function paintInProofloop(stage: Stage, visit: (id: string) => Promise<Page>): Promise<number> {
  let [turn, isOver] = [0, false];
  const read = async (): Promise<object> =>
    isOver ? submitWork() : { text: await stamp(), ...calls(call("read", { path: "sum.js", limit: ++turn })) };
  const { id } = await stage.play({ executor: [read] }, { workflow: "quick" });
  const page = await visit(id);
  await page.getByRole("log").waitFor();
  const p95 = await p95Of(page);
  isOver = true;
  await stage.product.settled(id);
  return p95;
}

export async function paintOnBarePage(page: Page): Promise<number> {
  const server = createServer(async ({ url }, response) => {
    if (url !== "/events") return void response.setHeader("content-type", "text/html").end(BARE_PAGE);
    response.setHeader("content-type", "text/event-stream");
    while (!response.destroyed) response.write(`data: ${await stamp()}\n\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
    return await p95Of(page);
  } finally {
    server.close().closeAllConnections();
  }
}
