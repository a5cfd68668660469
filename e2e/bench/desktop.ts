import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createSandboxes, DEFAULT_SANDBOX_LIMITS } from "@proofloop/engine";
import { press, settled } from "../../packages/engine/src/desktop/hands.ts";
import { Desktop } from "../../packages/engine/src/desktop/index.ts";
import { chordsOfText } from "../../packages/engine/src/desktop/keys.ts";
import { textIn } from "../../packages/engine/src/desktop/ocr.ts";
import { toPng } from "../../packages/engine/src/desktop/pictures.ts";
import { report } from "./report.ts";
import { median } from "./stopwatch.ts";

const NAMES = ["apple", "banana", "cherry", "damson", "elder", "grape", "lemon", "mango", "orange", "peach"];
const CAPTURES = 30;
/** Proportional memory counts a page that several processes share once in all. */
const MEMORY = `cat /proc/[0-9]*/smaps_rollup 2>/dev/null | { sum=0; while read name size _; do [ $name = Pss: ] && sum=$((sum + size)); done; echo $sum; }`;

const { PATH, HOME, DOCKER_HOST, PROOFLOOP_SANDBOX_IMAGE: image = null } = process.env;
const kind = image ? "docker" : "bubblewrap";
const { signal } = new AbortController();
const sandboxes = createSandboxes({
  ...{ instance: "bench-desktop", choice: kind, allowNone: async () => false, image, hosts: [] },
  ...{ limits: DEFAULT_SANDBOX_LIMITS, env: { PATH, HOME, DOCKER_HOST } },
});
const root = mkdtempSync(join(tmpdir(), "proofloop-bench-"));
const desktops: Desktop[] = [];

async function inTurn<Item>(items: Item[], work: (item: Item) => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (const item of items) {
    const began = performance.now();
    await work(item);
    times.push(performance.now() - began);
  }
  return median(times);
}

async function outputOf({ sandbox }: Desktop, line: string): Promise<string> {
  return (await sandbox.run({ line, timeoutMs: 60_000, signal })).head.trim();
}

async function megabytes(): Promise<number> {
  return median(await Promise.all(desktops.map(async (each) => Number(await outputOf(each, MEMORY)) / 1024)));
}

/** Each types a word of its own, and must find no other's on its screen, nor another X server or socket. */
async function crossings(): Promise<number> {
  let found = 0;
  for (const [place, desktop] of desktops.entries()) {
    const chords = chordsOfText(`clear; echo I am ${NAMES[place]}\n`);
    await (await desktop.display.get()).use((vnc) =>
      press(vnc, chords, { desktop, signal }).then(() => settled(vnc, signal)),
    );
  }
  for (const [place, desktop] of desktops.entries()) {
    const text = await textIn(desktop.sandbox, await (await desktop.display.get()).use((vnc) => vnc.capture()));
    const seen = NAMES.filter((name) => text?.includes(name));
    if (!seen.includes(String(NAMES[place]))) throw new Error(`A desktop does not show its own word: ${text}`);
    const servers = await outputOf(
      desktop,
      "cat /proc/[0-9]*/comm | grep -c ^Xvnc; grep -o '@/tmp/.X11.*' /proc/net/unix | sort -u | wc -l",
    );
    found += seen.length - 1 + servers.split("\n").reduce((sum, count) => sum + Math.abs(Number(count) - 1), 0);
  }
  return found;
}

async function measure(): Promise<void> {
  const opening = await inTurn(NAMES, async (name) => {
    const folder = join(root, name);
    mkdirSync(folder);
    desktops.push(new Desktop(await sandboxes.open({ folder, image: null, hosts: [], env: {}, signal })));
  });
  const bare = await megabytes();
  const starting = await inTurn(desktops, (desktop) => desktop.display.get());
  report({
    name: "A desktop ready, median of 10 (ms)",
    figure: starting,
    goal: 3000,
    baseline: ["its sandbox", opening],
  });
  report({
    name: "What 10 desktops at once see of each other",
    figure: await crossings(),
    goal: 0,
    baseline: ["desktops", desktops.length],
  });
  const withTerminal = await megabytes();
  const launching = await inTurn(desktops, (desktop) => desktop.browser.get());
  const withBrowser = await megabytes();

  const [first] = desktops as [Desktop];
  const display = await first.display.get();
  await (await first.browser.get()).open(`data:text/html,${"<h2>A heading</h2><p>Some words on a page, ".repeat(60)}`);
  const rounds = Array.from({ length: CAPTURES });
  const capture = await inTurn(rounds, async () => toPng(await display.use((vnc) => vnc.capture())));
  const command = await inTurn(rounds, () => outputOf(first, "true"));
  report({
    name: "A capture as a PNG, median of 30 (ms)",
    figure: capture,
    goal: 200,
    baseline: ["a command", command],
  });
  const picture = await display.use((vnc) => vnc.capture());
  const reading = await inTurn(rounds.slice(0, 3), () => textIn(first.sandbox, picture));
  console.log(`Reading its text takes ${reading.toFixed(0)} ms, and starting Chromium ${launching.toFixed(0)} ms.`);
  console.log(
    `Each of the 10 takes ${bare.toFixed(0)} MB as a sandbox, ${withTerminal.toFixed(0)} with its desktop and ${withBrowser.toFixed(0)} with Chromium.`,
  );
}

try {
  const obstacle = await sandboxes.desktopObstacle(kind, { image: null, signal });
  console.log(`\nDesktops, under ${kind}${obstacle ? `: ${obstacle}` : ""}`);
  if (!obstacle) await measure();
} finally {
  await Promise.all(desktops.map(({ sandbox }) => sandbox.close()));
  rmSync(root, { recursive: true });
}
