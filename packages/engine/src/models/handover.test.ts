import { expect, test } from "vitest";
import { startHarness, TARGETS } from "../testing/models/harness.ts";

const read = (path) => ({ name: "read", input: { path } });
const script = () => ({ thinking: "Look first.", text: "Reading.", calls: [read("a"), read("b")] });
const results = [0, 1].map((index) => ({ role: "tool", index, text: "1", isError: false }));

test("a conversation goes from any provider to any other and back", async () => {
  const all = await Promise.all(Object.values(TARGETS).map((target) => startHarness(target, { script })));
  for (const first of all) {
    for (const second of all.filter((other) => other !== first)) {
      let entries = [{ role: "user", text: "Fix the parser." }];
      for (const { reply } of [first, second, first]) {
        const { blocks } = await reply({ entries });
        // As `model_fell_back` leaves it.
        const kept = blocks.filter(({ type }) => type !== "reasoning");
        entries = [...entries, { role: "assistant", blocks: kept }, ...results, { role: "user", text: "Go on." }];
      }
    }
  }
  expect(all.flatMap(({ standIn }) => standIn.rejections)).toEqual([]);
});
