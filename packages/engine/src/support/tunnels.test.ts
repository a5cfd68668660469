import { setImmediate as turn } from "node:timers/promises";
import { expect, test } from "vitest";
import { createTunnels, type Tunnels } from "./tunnels.ts";

function pair(): [Tunnels, Tunnels] {
  const towards = (side: 0 | 1) =>
    createTunnels((message, bytes = Buffer.alloc(0)) => process.nextTick(() => sides[side].receive(message, bytes)));
  const sides: [Tunnels, Tunnels] = [towards(1), towards(0)];
  return sides;
}

test("a reader that stalls holds up its own writer and no other, and loses nothing", async () => {
  const [near, far] = pair();
  const [writer, reader, otherWriter, otherReader] = [near.open(1), far.open(1), near.open(2), far.open(2)];
  const piece = Buffer.alloc(65_536);
  for (let count = 0; count < 100; count++) writer.write(piece);
  writer.end();
  otherWriter.end("through");
  expect((await otherReader.toArray()).join()).toBe("through");
  await turn();
  expect(reader.readableLength).toBeLessThanOrEqual(2 * piece.length);
  expect(Buffer.concat(await reader.toArray())).toHaveLength(100 * piece.length);
});

test("a peer that sends without waiting loses its connection", () => {
  const tunnels = createTunnels(() => {});
  const stream = tunnels.open(1);
  for (let count = 0; count < 3; count++)
    tunnels.receive({ type: "tunnel", id: 1, step: "data" }, Buffer.alloc(65_536));
  expect(stream.destroyed).toBe(true);
});
