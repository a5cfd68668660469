import { describe, expect, test } from "vitest";
import type { Entry } from "../protocol/index.ts";
import { startHarness, TARGETS } from "../testing/models/harness.ts";
import { noisyPng } from "../testing/pictures.ts";
import { loadPlaceholders } from "./history.ts";

const images = new Map([
  ["good", noisyPng(8, 8).toString("base64")],
  ["damaged", noisyPng(8, 8).subarray(0, 40).toString("base64")],
]);
const showing = (blob, text = "Look."): Entry => ({ role: "user", text, images: [{ blob, mediaType: "image/png" }] });
const script = () => ({ thinking: "Hm.", calls: [{ name: "read", input: {} }] });
const { unseenImage } = loadPlaceholders();

describe.each(Object.entries(TARGETS))("%s", (_name, target) => {
  test("sees an image, and a damaged one costs the conversation only itself", async () => {
    const { reply, failure, standIn } = await startHarness(target, { script });
    const entries = [showing("good", "")];
    const { blocks } = await reply({ entries, images });
    const good = [{ mediaType: "image/png", data: images.get("good") }];
    expect(standIn.requests[0].images).toEqual(good);

    entries.push(
      { role: "assistant", blocks },
      { role: "tool", index: 0, text: "", isError: false },
      showing("damaged"),
    );
    expect(await failure({ entries, images })).toMatchObject({ kind: "transient", retryAfterMs: 0 });
    await reply({ entries, images });
    expect(standIn.requests[1].images).toEqual(good);
    expect(standIn.requests[1].raw).toContain(unseenImage);

    await reply({ entries: [showing("good")], images, cacheKey: "another conversation" });
    expect(standIn.requests[2].images).toEqual(good);
    expect(standIn.rejections).toHaveLength(1);
  });

  test("with no vision, it gets a note, and the person is told", async () => {
    const { reply, failure, standIn } = await startHarness(target, { script, blind: true });
    const request = { entries: [showing("good")], images };
    expect((await failure(request)).message).toMatch(/did not take an image.*image input/);
    await reply(request);
    await reply(request);
    expect(standIn.requests[1].messages.map(({ text }) => text).join("\n\n")).toBe(`${unseenImage}\n\nLook.`);
    expect(standIn.rejections).toHaveLength(1);
  });
});

test("a failure that is not about images takes none away", async () => {
  const replies = [{ httpError: { status: 400, message: "Your credit balance is too low." } }, { text: "Seen." }];
  const { reply, failure, standIn } = await startHarness(TARGETS.anthropic, { script: () => replies.shift() });
  const request = { entries: [showing("good")], images };
  expect((await failure(request)).kind).toBe("fatal");
  await reply(request);
  expect(standIn.requests[1].images).toHaveLength(1);
});
