import { Duplex } from "node:stream";

const MAX_TUNNELS = 512;

export interface TunnelMessage {
  type: "tunnel";
  id: number;
  step: "data" | "more" | "end" | "close";
}

export interface Tunnels {
  open(id: number): Duplex;
  receive(message: TunnelMessage, bytes: Buffer): void;
  closeAll(): void;
}

type Step = TunnelMessage["step"];

interface Tunnel {
  stream: Duplex;
  receive(step: Step, bytes: Buffer): void;
}

/** A side sends one piece and waits for `more`, so a slow reader holds up its own connection and no other. */
export function createTunnel(send: (step: Step, bytes?: Buffer) => void): Tunnel {
  let written: (() => void) | null = null;
  let owesMore = false;
  let peerEnded = false;
  let peerClosed = false;
  const stream = new Duplex({
    read() {
      if (owesMore) send("more");
      owesMore = false;
    },
    write(bytes: Buffer, _encoding, done) {
      if (peerClosed) return done();
      written = done;
      send("data", bytes);
    },
    final(done) {
      send("end");
      done();
    },
    destroy(error, done) {
      if (!peerClosed) send("close");
      done(error);
    },
  });
  // Whoever uses the stream learns of a fault from its `close`.
  stream.on("error", () => {});

  function receive(step: Step, bytes: Buffer): void {
    switch (step) {
      case "data":
        if (owesMore) return void stream.destroy();
        owesMore = true;
        if (stream.push(bytes) && owesMore) stream._read(0);
        return;
      case "more": {
        const done = written;
        written = null;
        done?.();
        return;
      }
      case "end":
        peerEnded = true;
        return void stream.push(null);
      case "close":
        if (peerClosed) return;
        peerClosed = true;
        // What came before a clean end is still to be read.
        if (peerEnded && !stream.readableEnded) stream.once("end", () => stream.destroy());
        else stream.destroy();
    }
  }
  return { stream, receive };
}

/** Many connections over the one stream between a worker and its runner. Both sides use this. */
export function createTunnels(send: (message: TunnelMessage, bytes?: Buffer) => void): Tunnels {
  const tunnels = new Map<number, Tunnel>();
  return {
    open(id) {
      const tunnel = createTunnel((step, bytes) => send({ type: "tunnel", id, step }, bytes));
      if (tunnels.has(id) || tunnels.size >= MAX_TUNNELS) return tunnel.stream.destroy();
      tunnels.set(id, tunnel);
      return tunnel.stream.once("close", () => tunnels.delete(id));
    },
    receive: ({ id, step }, bytes) => tunnels.get(id)?.receive(step, bytes),
    closeAll() {
      for (const { stream } of tunnels.values()) stream.destroy();
    },
  };
}

/** Pipes two connections into each other. When one closes, the other delivers what it holds and closes too. */
export function splice(one: Duplex, other: Duplex): void {
  for (const [from, to] of [
    [one, other],
    [other, one],
  ] as const) {
    from.pipe(to);
    from.on("error", () => to.destroy());
    from.once("close", () => (from.readableEnded ? to.end(() => to.destroy()) : to.destroy()));
    if (from.destroyed) to.destroy();
  }
}
