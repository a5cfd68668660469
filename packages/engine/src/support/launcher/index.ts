// Starting a process copies its parent's page tables, which stops a server of several hundred megabytes for 15 ms,
// and a task runs some twenty short programs. So a small process starts them.
import { type ChildProcess, fork } from "node:child_process";
import { Readable } from "node:stream";
import { assetPath } from "../assets.ts";
import type { Launch, Order, Outcome, Report } from "./messages.ts";

/** An idle worker holds no process. */
const IDLE_MS = 2000;

interface LaunchOptions extends Launch {
  input?: string | Buffer | AsyncIterable<string | Buffer>;
  /** Ends the program with all that it started. */
  signal?: AbortSignal;
}

class Launcher {
  private readonly child: ChildProcess;
  private readonly waiting = new Map<number, (report: Report) => void>();
  private idle: NodeJS.Timeout | undefined;
  private lastId = 0;

  constructor() {
    this.child = fork(assetPath("dist", "launcher.js"), {
      env: {} as NodeJS.ProcessEnv,
      execArgv: [],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      detached: true,
    });
    this.child.on("message", (report: Report) => this.waiting.get(report.id)?.(report));
    this.child.on("error", ({ message }) => this.failAll(message));
    this.child.on("disconnect", () => this.failAll("the process that starts programs has ended"));
    this.child.unref();
  }

  get isOpen(): boolean {
    return this.child.connected;
  }

  async run({ input, signal, ...launch }: LaunchOptions): Promise<Outcome> {
    const id = ++this.lastId;
    const reported = new Promise<Report>((resolve) => this.waiting.set(id, resolve));
    const stop = (): void => void this.send({ id, type: "stop" });
    clearTimeout(this.idle);
    this.child.channel?.ref();
    signal?.addEventListener("abort", stop);
    try {
      await this.send({ id, type: "start", ...launch });
      for await (const piece of Readable.from(input ?? [], { signal })) await this.send({ id, type: "input", piece });
      await this.send({ id, type: "end_input" });
      return await reported;
    } catch (error) {
      stop();
      await reported;
      throw signal?.aborted ? signal.reason : error;
    } finally {
      signal?.removeEventListener("abort", stop);
      this.waiting.delete(id);
      if (this.waiting.size === 0) this.rest();
    }
  }

  private rest(): void {
    this.child.channel?.unref();
    this.idle = setTimeout(() => this.isOpen && this.child.disconnect(), IDLE_MS).unref();
  }

  private failAll(failure: string): void {
    for (const [id, resolve] of this.waiting) resolve({ id, failure });
  }

  /** An order that is lost shows as the launcher's end. */
  private send(order: Order): Promise<unknown> {
    return new Promise((resolve) => (this.isOpen ? this.child.send(order, resolve) : resolve(null)));
  }
}

let launcher: Launcher | undefined;

/** Runs a program to its end. `failure` says why it could not be run at all. */
export async function launch(options: LaunchOptions): Promise<Outcome> {
  options.signal?.throwIfAborted();
  if (!launcher?.isOpen) launcher = new Launcher();
  const outcome = await launcher.run(options);
  options.signal?.throwIfAborted();
  return outcome;
}

/** For one of the system's own tools, which must succeed. */
export async function runUtility(program: string, args: string[]): Promise<void> {
  const outcome = await launch({ program, args, env: { PATH: process.env.PATH } });
  if ("failure" in outcome) throw new Error(`${program} could not be started: ${outcome.failure}`);
  if (outcome.code !== 0) throw new Error(`${program} failed: ${outcome.errors.trim()}`);
}
