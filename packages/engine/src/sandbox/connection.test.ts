import { PassThrough } from "node:stream";
import { expect, test, vi } from "vitest";
import { connect } from "./connection.ts";
import { writeFrame } from "./wire/frames.ts";

function fakeRunner() {
  const runner = {
    input: new PassThrough(),
    output: new PassThrough(),
    complaint: () => "",
    stop: vi.fn(async () => {}),
  };
  return { ...runner, connection: connect(runner, (stream) => stream.destroy()) };
}

const reply = (value: unknown, bytes?: Buffer) => (output: PassThrough) =>
  writeFrame(output, { type: "reply", id: 0, value }, bytes);

test.each([
  ["text that is no frame", (output: PassThrough) => output.write("hello, worker")],
  ["an unknown message", (output: PassThrough) => writeFrame(output, { type: "other" })],
  ["a reply of the wrong shape", reply({ path: "a" })],
  ["a path out of the workspace", reply([{ path: "../a", version: null, size: 0 }])],
  ["more bytes than were asked for", reply([], Buffer.alloc(1_000_000))],
])("a runner that sends %s is ended", async (_, misbehave) => {
  const { connection, output, stop } = fakeRunner();
  const scanning = connection.call("scan", {});
  misbehave(output);
  expect(await scanning).toBeNull();
  expect(connection.loss()).toContain("broke the protocol");
  expect(stop).toHaveBeenCalledOnce();
});

test("a runner that never answers is ended", async () => {
  const { connection } = fakeRunner();
  expect(await connection.call("scan", {}, { patienceMs: 1 })).toBeNull();
  expect(connection.loss()).toBe("It stopped answering.");
});

test("a reply that comes byte by byte is read whole", async () => {
  const { connection, output } = fakeRunner();
  const reading = connection.call("read", { path: "é", maxBytes: 9, link: "follow" });
  const frame = new PassThrough();
  reply({ path: "é", mode: "100644" }, Buffer.from("abc"))(frame);
  for (const byte of frame.read()) output.write(Buffer.of(byte));
  expect(await reading).toEqual({ value: { path: "é", mode: "100644" }, bytes: Buffer.from("abc") });
});
