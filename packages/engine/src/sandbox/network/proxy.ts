import type { Duplex } from "node:stream";

export interface SandboxProxy {
  accept(stream: Duplex, port: number | null): void;
  watchRefusals(): { hosts: Set<string>; stop(): void };
}

/** Lets nothing out. */
export function createProxy(): SandboxProxy {
  return { accept: (stream) => void stream.destroy(), watchRefusals: () => ({ hosts: new Set(), stop() {} }) };
}
