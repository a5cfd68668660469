import { expect, test } from "vitest";
import { settle } from "../core/settle.ts";
import { runStarted } from "../testing/runs.ts";
import { createEventReader } from "./event-reader.ts";

test("a report reads only what is new, and one that was not saved is told again", async () => {
  const { state, events: log } = settle(null, [runStarted()], 1);
  const asked = [];
  const eventsAfter = createEventReader({
    async read(_runId, after) {
      asked.push(after);
      return { events: log.slice(after), more: false };
    },
  });
  const first = (await eventsAfter(state.id, 0)).state.seq;
  log.push(...settle(state, [{ type: "command_output", commandId: "1", text: "news" }], 2).events);

  const second = await eventsAfter(state.id, first);
  expect(second.events).toMatchObject([{ type: "terminal", data: { output: "news" } }]);
  expect(await eventsAfter(state.id, first)).toEqual(second);
  expect(asked).toEqual([0, first, 0]);
});
