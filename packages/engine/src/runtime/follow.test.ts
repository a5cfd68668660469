import fc from "fast-check";
import { expect, test } from "vitest";
import { followLog } from "./follow.ts";

const Append = fc.record({ size: fc.integer({ min: 1, max: 60 }), isOwn: fc.boolean(), isReadAtOnce: fc.boolean() });

test("a follower gets every event once and in order, whoever appends and however slowly it reads", async () => {
  const property = fc.asyncProperty(fc.array(Append, { maxLength: 30 }), async (appends) => {
    const [log, heard, listeners] = [[], [], {}];
    const listen = (name) => (listener) => {
      listeners[name] = listener;
      return () => {};
    };
    const follower = followLog(0, new AbortController().signal, {
      read: async (after) => ({ events: log.slice(after, after + 50), more: log.length > after + 50 }),
      onHint: listen("hint"),
      onOwnAppend: listen("own"),
    });
    async function catchUp() {
      while (heard.length < log.length) {
        listeners.hint(log.length);
        heard.push(...(await follower.next()).value.events);
      }
    }
    await follower.next();
    for (const { size, isOwn, isReadAtOnce } of appends) {
      const events = Array.from({ length: size }, (_, place) => ({ seq: log.length + place + 1 }));
      log.push(...events);
      if (isOwn) listeners.own(events);
      listeners.hint(log.length);
      if (isReadAtOnce) await catchUp();
    }
    await catchUp();
    expect(heard).toEqual(log);
  });
  await fc.assert(property);
});
