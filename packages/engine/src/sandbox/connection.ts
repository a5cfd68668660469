import type { Duplex } from "node:stream";
import { OUTPUT_TAIL_BYTES } from "../ports/sandbox.ts";
import { messageOf, Problem } from "../protocol/index.ts";
import { createTunnels } from "../support/tunnels.ts";
import type { RunnerProcess } from "./kinds/kind.ts";
import { readFrames, writeFrame } from "./wire/frames.ts";
import { type Operation, type Reply, type Requests, RunnerMessage, replySchemas } from "./wire/messages.ts";

const MAX_MESSAGE_BYTES = 64 * 1024 * 1024;
const MAX_UNREAD_BYTES = 1024 * 1024 * 1024;
const ANSWER_MS = 120_000;
const CANCEL_MS = 10_000;
/** The runner numbers its own tunnels from 0. */
const FIRST_OWN_TUNNEL = 2 ** 40;

export interface CallOptions {
  bytes?: Buffer;
  /** The most bytes that the reply may carry, when that is more than an output's tail. */
  replyBytes?: number;
  /** After this long without an answer, the runner counts as dead. */
  patienceMs?: number;
  signal?: AbortSignal;
  onOutput?(bytes: Buffer): void;
}

export interface Connection {
  /** Null when the runner was lost before it answered. */
  call<Name extends Operation>(name: Name, input: Requests[Name], options?: CallOptions): Promise<Reply<Name> | null>;
  /** A stream whose other end the runner opens when a call names its id. */
  openTunnel(): { id: number; stream: Duplex };
  /** Why the runner was lost, or null while it lives. */
  loss(): string | null;
  close(): Promise<void>;
}

interface Pending {
  options: CallOptions;
  answer(value: unknown, bytes: Buffer): void;
  fail(error: Error): void;
  lose(): void;
}

/** Talks to one life of a runner. Commands can take it over, so a runner that breaks the protocol is ended. */
export function connect(runner: RunnerProcess, onTunnel: (stream: Duplex, port: number | null) => void): Connection {
  const pending = new Map<number, Pending>();
  const tunnels = createTunnels(send);
  let calls = 0;
  let ownTunnels = FIRST_OWN_TUNNEL;
  let loss: string | null = null;
  let stopped: Promise<void> | undefined;

  function end(reason: string): Promise<void> {
    loss ??= reason;
    tunnels.closeAll();
    stopped ??= runner.stop().finally(() => {
      for (const call of pending.values()) call.lose();
    });
    return stopped;
  }

  function lose(reason: string): void {
    // A failure to stop surfaces in `close`.
    end(reason).catch(() => {});
  }

  function send(message: object, bytes?: Buffer): void {
    if (runner.input.writableLength > MAX_UNREAD_BYTES && loss === null) lose("It stopped reading.");
    if (loss === null) writeFrame(runner.input, message, bytes);
  }

  function receive(message: RunnerMessage, bytes: Buffer): void {
    if (message.type === "tunnel") tunnels.receive(message, bytes);
    else if (message.type === "connection") onTunnel(tunnels.open(message.id), message.port);
    else if (message.type === "output") pending.get(message.id)?.options.onOutput?.(bytes);
    else if (message.type === "reply") pending.get(message.id)?.answer(message.value, bytes);
    else {
      const cause = message.message.slice(0, 2000);
      pending.get(message.id)?.fail(new Problem("execution_error", `An operation in the sandbox failed: ${cause}`));
    }
  }

  const payloadBytes = (): number =>
    Math.max(OUTPUT_TAIL_BYTES, ...[...pending.values()].map(({ options }) => options.replyBytes ?? 0));
  const feed = readFrames({ messageBytes: MAX_MESSAGE_BYTES, payloadBytes }, (message, bytes) =>
    receive(RunnerMessage.parse(message), bytes),
  );
  runner.output.on("data", (chunk: Buffer) => {
    try {
      if (loss === null) feed(chunk);
    } catch (error) {
      lose(`It broke the protocol: ${messageOf(error).slice(0, 500)}`);
    }
  });
  runner.output.on("close", () => lose("It exited.")).on("error", (error) => lose(error.message));
  runner.input.on("error", () => lose("It exited."));

  async function call<Name extends Operation>(
    operation: Name,
    input: Requests[Name],
    options: CallOptions = {},
  ): Promise<Reply<Name> | null> {
    if (loss !== null) return null;
    const id = calls++;
    const giveUp = (): void => lose("It stopped answering.");
    let watchdog = setTimeout(giveUp, options.patienceMs ?? ANSWER_MS);
    const cancel = (): void => {
      send({ type: "cancel", id });
      clearTimeout(watchdog);
      watchdog = setTimeout(giveUp, CANCEL_MS);
    };
    options.signal?.addEventListener("abort", cancel);
    try {
      return await new Promise((resolve, fail) => {
        const answer = (value: unknown, bytes: Buffer): void =>
          resolve({ value: replySchemas[operation].parse(value), bytes } as Reply<Name>);
        pending.set(id, { options, answer, fail, lose: () => resolve(null) });
        send({ type: "request", id, operation, input }, options.bytes);
      });
    } finally {
      pending.delete(id);
      clearTimeout(watchdog);
      options.signal?.removeEventListener("abort", cancel);
    }
  }

  function openTunnel(): { id: number; stream: Duplex } {
    const id = ownTunnels++;
    return { id, stream: tunnels.open(id) };
  }

  return {
    call,
    openTunnel,
    loss: () => loss && `${loss} ${runner.complaint()}`.trim(),
    close: () => end("It was closed."),
  };
}
