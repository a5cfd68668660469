import { expect, test } from "vitest";
import { trackRepeats } from "../core/repetition.ts";
import { dueDrop } from "../core/screenshots.ts";
import { noisyPng } from "../testing/pictures.ts";
import { builtInTools } from "../tools/index.ts";
import { chordsOfKeys } from "./keys.ts";
import { AccessibilityTree, outlineOf } from "./outline.ts";
import { difference } from "./pictures.ts";

test.each([
  ["ctrl+c", [[0xffe3, 0x63]]],
  ["Control + C", [[0xffe3, 0x63]]],
  ["ctrl+shift+t", [[0xffe3, 0xffe1, 0x54]]],
  ["ctrl++ Esc : G F12", [[0xffe3, 0x2b], [0xff1b], [0x3a], [0x47], [0xffc9]]],
])("the keys %s", (keys, chords) => expect(chordsOfKeys(keys)).toEqual(chords));

test.each(["hello", "c+ctrl", "ctrl+", "F13", "constructor"])("%s is no key", (keys) => {
  expect(() => chordsOfKeys(keys)).toThrow("is no key");
});

test("one key again and again is a repetition only while the screen stays the same", () => {
  const repeatsOn = (scenes) =>
    scenes.reduce(
      (visit, scene) =>
        trackRepeats(visit, { call: { name: "keyboard", arguments: "Down" }, result: { text: "Done.", scene } }),
      { recentCalls: [], repeats: 0 },
    ).repeats;
  expect([repeatsOn(["1", "2", "3", "4"]), repeatsOn(["1", "1", "1", "1"])]).toEqual([0, 3]);
});

test("a conversation that is too long loses screenshots before it is summed up", () => {
  const dropOf = (count, isOutgrown) =>
    dueDrop({ entries: Array(count).fill({ role: "user", isScreenshot: true }) }, { isOutgrown })?.keep;
  expect([dropOf(2, false), dropOf(2, true), dropOf(1, true)]).toEqual([undefined, 1, undefined]);
});

test("a team's own tool takes the place of a built-in one that came later", () => {
  const agent = { tools: ["read", "screen", "browser"], member: { tools: [{ name: "browser" }] } };
  expect([builtInTools(agent, () => true), builtInTools(agent, () => false)]).toEqual([["read", "screen"], ["read"]]);
});

test("a tree that loops ends, and a name stays on its line", () => {
  const node = { nodeId: "1", ignored: false, role: { value: "link" }, name: { value: "a\n[2] b" }, childIds: ["1"] };
  expect(outlineOf(AccessibilityTree.parse({ nodes: [node] }))).toBe('link "a\\n[2] b"');
});

test("pictures of different heights are compared, and one that claims to be huge is not unpacked", async () => {
  const [short, tall] = [noisyPng(20, 10), noisyPng(20, 30)];
  expect((await difference(short, short)).pixels).toBe(0);
  expect((await difference(short, tall)).png.readUInt32BE(20)).toBe(30);
  tall.writeUInt32BE(100_000, 20);
  await expect(difference(short, tall)).rejects.toThrow("20×100000");
});
