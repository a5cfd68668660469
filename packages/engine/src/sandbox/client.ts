import type { Duplex } from "node:stream";
import type { Listener, Sandbox, ScanSetup } from "../ports/sandbox.ts";
import { type FileVersion, isProblem, messageOf, Problem, type SandboxKind } from "../protocol/index.ts";
import { fullDisk, isDiskFull } from "../support/disk.ts";
import { type CallOptions, type Connection, connect } from "./connection.ts";
import type { Enclosure } from "./kinds/kind.ts";
import { forgetMark, newMark } from "./kinds/marks.ts";
import type { SandboxProxy } from "./network/proxy.ts";
import { openShell } from "./open-shell.ts";
import { runCommand } from "./run-command.ts";
import { startProgram } from "./start-program.ts";
import type { Operation, Reply, Requests, RunnerSetup } from "./wire/messages.ts";

const ATTEMPTS = 3;

export interface SandboxParts {
  kind: SandboxKind;
  instance: string;
  /** Holds its files, on the server's disk. */
  folder: string;
  enclosure: Enclosure;
  proxy: SandboxProxy;
  setup: Omit<RunnerSetup, "mark" | "paths">;
}

interface Belief extends Omit<ScanSetup, "files"> {
  files: Map<string, FileVersion>;
}

function failedStart(kind: SandboxKind, cause: string | null): Problem {
  const fix = "Put that right, or choose another kind with PROOFLOOP_SANDBOX.";
  return new Problem("sandbox_unavailable", `The sandbox (${kind}) did not start. ${cause}\n${fix}`);
}

/** A sandbox over a runner that is started again whenever it is found dead. */
export async function startSandbox({
  kind,
  instance,
  folder,
  enclosure,
  proxy,
  setup,
}: SandboxParts): Promise<Sandbox> {
  let belief: Belief | null = null;
  let current: Promise<Connection> | null = null;
  let closing: Promise<void> | null = null;

  let latest: Connection | null = null;
  let lives = 0;

  const listeners = new Map<number | null, (stream: Duplex) => void>();

  function accept(stream: Duplex, port: number | null): void {
    (listeners.get(port) ?? proxy.accept)(stream, port);
  }

  async function launch(): Promise<Connection> {
    listeners.clear();
    const mark = newMark(instance);
    const launched = await enclosure.launch(mark).catch((error) => {
      forgetMark(mark);
      throw isProblem(error) ? error : failedStart(kind, messageOf(error));
    });
    const runner = connect({ ...launched, stop: () => launched.stop().finally(() => forgetMark(mark)) }, accept);
    try {
      await runner.call("start", { ...setup, paths: enclosure.paths, mark });
      if (belief) await runner.call("watch", { ...belief, files: [...belief.files] });
      if (runner.loss() !== null) throw failedStart(kind, runner.loss());
      [latest, lives] = [runner, lives + 1];
      return runner;
    } catch (error) {
      await runner.close();
      throw error;
    }
  }

  function live(): Promise<Connection> {
    if (closing) throw new Problem("sandbox_unavailable", "The sandbox has been closed.");
    current = (current ?? launch()).then(
      (runner) => (runner.loss() === null ? runner : runner.close().then(launch)),
      current ? launch : undefined,
    );
    return current;
  }

  /** Every operation but `run` can be repeated without harm. */
  async function ask<Name extends Operation>(
    name: Name,
    input: Requests[Name],
    options?: CallOptions,
  ): Promise<Reply<Name>> {
    for (let attempt = 1; ; attempt++) {
      const runner = await live();
      const reply = await runner.call(name, input, options);
      if (reply) return reply;
      if (attempt < ATTEMPTS) continue;
      throw new Problem("sandbox_unavailable", `The sandbox's runner was lost ${attempt} times. ${runner.loss()}`);
    }
  }

  async function listen(onConnection: (stream: Duplex) => void): Promise<Listener> {
    const { port } = (await ask("listen", null)).value;
    const runner = await live();
    const streams = new Set<Duplex>();
    listeners.set(port, (stream) => {
      streams.add(stream.once("close", () => streams.delete(stream)));
      onConnection(stream);
    });
    return {
      port,
      async close() {
        listeners.delete(port);
        for (const stream of streams) stream.destroy();
        await runner.call("unlisten", { port });
      },
    };
  }

  async function close(): Promise<void> {
    const runner = await current?.catch(() => null);
    await runner?.close();
  }

  await live();
  return {
    kind,
    root: enclosure.paths.work,
    async run(command) {
      const runner = await live();
      const refusals = proxy.watchRefusals();
      try {
        const ended = await runCommand(runner, command);
        // It may have left a file half written, and a check that fails for want of room proves nothing.
        if (isDiskFull(folder)) throw fullDisk();
        return { ...ended, refusedHosts: [...refusals.hosts] };
      } finally {
        refusals.stop();
      }
    },
    openShell: async (size) => openShell(await live(), size),
    startProgram: async (line, env = {}) => startProgram(await live(), proxy, { line, env }),
    listen,
    ports: async () => (await ask("ports", null)).value,
    async connect(to) {
      const runner = await live();
      const { id: tunnel, stream } = runner.openTunnel();
      if ((await runner.call("connect", { tunnel, to }))?.value) return stream;
      stream.destroy();
      return null;
    },
    crashes: () => (latest?.loss() ? lives : lives - 1),
    async read(path, { maxBytes, link }) {
      const { value, bytes } = await ask(
        "read",
        { path, maxBytes: Math.min(maxBytes, 2 ** 31), link },
        { replyBytes: maxBytes },
      );
      return "failure" in value ? value : { ...value, bytes };
    },
    async write(path, bytes, mode) {
      const { value } = await ask("write", { path, mode }, { bytes });
      if ("failure" in value && isDiskFull(folder)) throw fullDisk();
      return value;
    },
    remove: async (path) => void (await ask("remove", { path })),
    list: async (path) => (await ask("list", { path })).value,
    search: async (query) => (await ask("search", query)).value,
    async watch(watched) {
      await ask("watch", watched);
      belief = { ...watched, files: new Map(watched.files) };
    },
    async scan(paths) {
      const { value: changes } = await ask("scan", { paths });
      belief ??= { files: new Map(), exclude: [], opaqueFolders: [] };
      for (const { path, version } of changes) {
        if (version) belief.files.set(path, version);
        else belief.files.delete(path);
      }
      return changes;
    },
    close() {
      closing ??= close();
      return closing;
    },
  };
}
