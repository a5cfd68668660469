import { ReadBuffer, serializeMessage, type Transport } from "@modelcontextprotocol/client";
import type { Program } from "../ports/sandbox.ts";
import { messageOf } from "../protocol/index.ts";
import { lastWords } from "../support/last-words.ts";
import { type Link, MOST_ANSWER_BYTES } from "./link.ts";

/** Between two requests. Each line costs the worker a parse, and every task shares the worker. */
const MOST_LINES = 20_000;
const NEWLINE = 0x0a;

/** Speaks to a program in the sandbox, one message to a line. */
export function stdioLink(program: Program): Link {
  const buffer = new ReadBuffer({ maxBufferSize: MOST_ANSWER_BYTES });
  const faults: string[] = [];
  let unasked = { bytes: 0, lines: 0 };

  function deliver(): void {
    for (;;) {
      try {
        const message = buffer.readMessage();
        if (!message) return;
        transport.onmessage?.(message);
      } catch {
        // Servers log to their output, some of them in JSON.
      }
    }
  }

  async function listen(): Promise<void> {
    for await (const bytes of program.output) {
      unasked.bytes += bytes.length;
      unasked.lines += bytes.reduce((count, byte) => count + Number(byte === NEWLINE), 0);
      if (unasked.bytes > MOST_ANSWER_BYTES || unasked.lines > MOST_LINES)
        throw new Error(`It wrote over ${MOST_ANSWER_BYTES} bytes or ${MOST_LINES} lines for one request.`);
      buffer.append(bytes);
      deliver();
    }
  }

  const transport: Transport = {
    async start() {
      void listen()
        .catch((error: unknown) => faults.push(messageOf(error)))
        .then(() => transport.close());
    },
    async send(message) {
      if ("method" in message && "id" in message) unasked = { bytes: 0, lines: 0 };
      if (!program.write(serializeMessage(message))) throw new Error("It has stopped reading its input.");
    },
    async close() {
      await program.stop();
      transport.onclose?.();
    },
  };
  return { transport, end: async () => [...faults, ...lastWords(await program.stop())].join(" ") };
}
