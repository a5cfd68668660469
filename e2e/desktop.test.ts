import { git, temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { needs } from "@proofloop/engine/testing/needs.ts";
import { DESKTOP_PARTS, DESKTOP_SANDBOX, hasDesktopParts, uniqueSleep } from "@proofloop/engine/testing/sandboxes.ts";
import { beforeEach, expect, test } from "vitest";
import { bash, call, calls, heardIn, submitWork } from "./support/agents.ts";
import { lastResult } from "./support/shop.ts";
import { useStage } from "./support/stage.ts";

const stage = useStage((agents) => ({ ...agents.variables, ...DESKTOP_SANDBOX }));
beforeEach((context) => needs(context, DESKTOP_PARTS, hasDesktopParts));

const screen = calls(call("screen", {}));
const keyboard = (input) => calls(call("keyboard", input));
const QUICK = { workflow: "quick", checks: [], review: false };
const SCRIPTS = "Grüße, ĳ € — Съешь ещё этих булок, γειά σου κόσμε, 你好世界こんにちは, שלום 🙂";

test("an agent edits a file in a full-screen editor by screen and keyboard alone, in any script", async () => {
  const repo = temporaryRepository({ "notes.txt": "Remember the milk\n" });
  const executor = [
    keyboard({ text: "nano notes.txt\n" }),
    screen,
    keyboard({ keys: "ctrl+banana" }),
    keyboard({ keys: "End Backspace Backspace Backspace Backspace shift+t e a Enter" }),
    keyboard({ text: SCRIPTS, keys: "Ctrl+O Enter ctrl+x" }),
    calls(call("mouse", { action: "click", x: 5000, y: 1 })),
    submitWork(),
  ];
  const { id, requests } = await stage.play({ executor }, { ...QUICK, repo });
  const { result } = await stage.product.settled(id);
  const [, , seen, refused, , , missed] = requests("executor");
  expect(lastResult(seen)).toMatch(/1280×800.*Remember the milk/s);
  expect(seen.images).toMatchObject([{ mediaType: "image/png" }]);
  expect(lastResult(refused)).toContain('"ctrl+banana" is no key, so nothing was typed');
  expect(lastResult(missed)).toContain("off the screen");
  expect(git(repo, "show", `${result.branch}:notes.txt`)).toBe(`Remember the Tea\n${SCRIPTS}`);
}, 120_000);

test("a program hears each deed of the mouse", async () => {
  const mouse = (action, more) => call("mouse", { action, x: 300, y: 300, ...more });
  const executor = [
    keyboard({ text: "printf '\\e[?1002h\\e[?1006h'; cat > heard.txt\n" }),
    calls(
      mouse("click"),
      mouse("right_click"),
      mouse("scroll", { steps: -2 }),
      mouse("drag", { to_x: 600, to_y: 300 }),
    ),
    keyboard({ keys: "Enter ctrl+d" }),
    submitWork(),
  ];
  const { id, repo } = await stage.play({ executor }, QUICK);
  const heard = git(repo, "show", `${(await stage.product.settled(id)).result.branch}:heard.txt`);
  // xterm reports a button's number, the column and the row, and then M for down or m for up.
  const deeds = [...heard.matchAll(/<(\d+);\d+;\d+(m)/gi)].map(([, button, way]) => button + way);
  expect(deeds.join(" ")).toMatch(/^0M 0m 2M 2m 64M 64M 0M( 32M)+ 0m$/);
}, 120_000);

test("old screenshots leave the conversation, and the text that was read from them stays", async () => {
  const look = calls(call("keyboard", { text: "x" }), ...Array(3).fill(call("screen", {})));
  const { id, requests } = await stage.play({ executor: [look, look, look, submitWork()] }, QUICK);
  expect((await stage.product.settled(id)).status).toBe("complete");
  expect(requests("executor").map(({ images }) => images.length)).toEqual([0, 3, 6, 2]);
  expect(heardIn(requests("executor")[3]).match(/<screen>/g)).toHaveLength(9);
}, 120_000);

test("a crashed desktop, browser or sandbox starts again, the agent is told, and nothing outlives the task", async () => {
  const { sleep, alive } = uniqueSleep();
  const end = (name) =>
    calls(bash(`for p in /proc/[0-9]*; do grep -qs '^${name}' $p/comm && kill -9 \${p#/proc/}; done; sleep 0.5`));
  const read = calls(call("browser", { action: "read" }));
  let aliveAtEnd = 0;
  const executor = [
    ...[keyboard({ text: "echo kept > kept.txt\n" }), end("Xvnc"), keyboard({ text: "rm kept.txt\n" })],
    ...[read, end("chrom"), read, end("proofloop-run"), keyboard({ text: "x" }), keyboard({ text: `${sleep}\n` })],
    async () => {
      await expect.poll(alive).toBe(1);
      aliveAtEnd = alive();
      return submitWork();
    },
  ];
  const { id, repo, requests } = await stage.play({ executor }, QUICK);
  const { result } = await stage.product.settled(id);
  const told = requests("executor").map(lastResult);
  expect(told[3]).toMatch(/the desktop crashed and has been restarted.*not carried out/s);
  expect(told[6]).toMatch(/the browser was closed or crashed.*about:blank/s);
  expect(told[8]).toMatch(/the desktop crashed.*the sandbox crashed and has been restarted/s);
  expect(git(repo, "show", `${result.branch}:kept.txt`)).toBe("kept");
  expect(aliveAtEnd).toBe(1);
  await expect.poll(alive).toBe(0);
}, 120_000);
