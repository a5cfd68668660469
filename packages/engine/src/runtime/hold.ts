import { decide, type Effect } from "../core/decide.ts";
import { failure } from "../core/failure.ts";
import type { RunState } from "../core/state.ts";
import type { Lease } from "../ports/store.ts";
import type { Blobs } from "../ports/workspace.ts";
import { type EventBody, isOutage, isProblem, isTaskProblemCode, messageOf } from "../protocol/index.ts";
import { createBell } from "../support/bell.ts";
import type { Parts } from "./parts.ts";
import { perform } from "./perform.ts";
import { createRecorder, type EventsFor } from "./recorder.ts";
import { createResources, type Resources } from "./resources.ts";

const RENEWALS_PER_LEASE = 3;
const TICK_MS = 1000;
/** A question is often answered soon, and until then the agent's servers and ignored files are worth keeping. */
const LINGER_MS = 5 * 60_000;

export interface HoldControl {
  leaseMs: number;
  /** Aborts when the worker starts to shut down. What is under way may finish, and nothing new starts. */
  draining: AbortSignal;
  /** Aborts when the worker can wait no longer. */
  signal: AbortSignal;
  /** Whether the worker has no free place. */
  isCrowded(): boolean;
}

/**
 * One worker's lease on one run. It keeps the effects that are under way equal to those that `decide` wants.
 * Every append names the `seq` that it follows, so an effect's events land only while the effect is still wanted.
 */
export class Hold {
  private readonly running = new Map<string, { stopper: AbortController; done: Promise<void> }>();
  private readonly bell = createBell();
  private readonly over = new AbortController();
  private readonly resources: Resources;
  private writes: Promise<unknown> = Promise.resolve();
  /** The newest `seq` that others have announced. Infinite when an announcement may have been missed. */
  private newestSeq = 0;
  private fault: { error: unknown } | null = null;

  constructor(
    private readonly parts: Parts,
    private readonly lease: Lease,
    private readonly control: HoldControl,
    private state: RunState,
  ) {
    const { put, get } = parts.store.blobsOf(lease.runId);
    // Adapters reword the errors that pass through them, so an outage is caught before it can look like theirs.
    const blobs: Blobs = { put: (bytes) => this.vital(put(bytes)), get: (id) => this.vital(get(id)) };
    this.resources = createResources(() => parts.repositoriesOf(state.owner, blobs), {
      signal: this.over.signal,
      onSandbox: async (sandbox) => {
        if (sandbox !== this.state.prepared?.sandbox)
          await this.append(() => [{ type: "sandbox_changed", sandbox }], this.over.signal);
      },
    });
  }

  /** Resolves once nothing of the run is left in this process and the lease is given up. */
  async drive(): Promise<void> {
    const { parts, control, lease } = this;
    const stop = (): void => this.stop();
    const unsubscribe = parts.log.onAppend(lease.runId, (seq) => this.hear(seq ?? Number.POSITIVE_INFINITY));
    const renewal = setInterval(() => this.renew(), control.leaseMs / RENEWALS_PER_LEASE);
    control.signal.addEventListener("abort", stop);
    try {
      // First, so that the key is blanked even from what is appended before the first model call.
      await parts.keychain.recall(this.state);
      if (!control.draining.aborted) await this.append(() => [{ type: "lease_taken" }], this.over.signal);
      while (!this.over.signal.aborted && !control.signal.aborted) await this.step();
    } catch (error) {
      if (!this.over.signal.aborted) this.stop({ error });
    } finally {
      this.stop();
      await Promise.all([...this.running.values()].map(({ done }) => done));
      clearInterval(renewal);
      unsubscribe();
      control.signal.removeEventListener("abort", stop);
      await this.resources.close();
    }
    // After a fault the lease is left to lapse, so that a run which fails at once is not taken again and again.
    if (this.fault) throw this.fault.error;
    await parts.store.leases.release(lease, null);
  }

  private async step(): Promise<void> {
    await this.inTurn(async () => {
      if (this.newestSeq > this.state.seq) await this.catchUp();
    });
    if (this.over.signal.aborted) return;
    // A stopped effect may still be using the workspace, so nothing new starts until it has wound down.
    const isWindingDown = [...this.running.values()].some(({ stopper }) => stopper.signal.aborted);
    const wanted = isWindingDown || this.control.draining.aborted ? [] : decide(this.state);
    for (const effect of wanted) if (!this.running.has(effect.id)) this.start(effect);
    if (this.running.size > 0 || this.shouldLinger()) return this.bell.wait(TICK_MS);

    await this.resources.close();
    if (await this.parts.store.leases.release(this.lease, this.state.seq)) this.stop();
    else await this.renew();
  }

  private shouldLinger(): boolean {
    const { wait, updatedAt } = this.state;
    const isMidCall = wait?.kind === "command" || wait?.kind === "question";
    const isSpare = !this.lease.background && !this.control.isCrowded() && !this.control.draining.aborted;
    return isMidCall && isSpare && this.resources.hasWorkspace() && Date.now() - updatedAt < LINGER_MS;
  }

  private start(effect: Effect): void {
    const stopper = new AbortController();
    const done = this.run(effect, stopper.signal)
      .catch((error: unknown) => {
        if (!stopper.signal.aborted) this.stop({ error });
      })
      .finally(() => {
        this.running.delete(effect.id);
        this.bell.ring();
      });
    this.running.set(effect.id, { stopper, done });
  }

  private async run(effect: Effect, signal: AbortSignal): Promise<void> {
    const { parts, resources, state } = this;
    const record = createRecorder(
      (eventsFor) => this.append(eventsFor, signal),
      () => this.state.seq,
    );
    try {
      await perform(effect, { state, parts, resources, record, signal });
      if (!signal.aborted) throw new Error(`The effect ${effect.id} ended with no result.`);
    } catch (error) {
      if (isOutage(error)) throw error;
      if (!signal.aborted) await record.commit(this.failureOf(error));
    } finally {
      record.close();
    }
  }

  private failureOf(error: unknown): EventBody {
    if (isProblem(error) && isTaskProblemCode(error.code)) return failure(error.code, error.message);
    this.parts.logger.fault(error, `Task ${this.state.name}`);
    return failure(
      "execution_error",
      `Proofloop itself failed (${messageOf(error)}). The work so far is kept. Send the task a message to go on.`,
    );
  }

  private append(eventsFor: EventsFor, signal: AbortSignal): Promise<void> {
    return this.inTurn(async () => {
      for (;;) {
        signal.throwIfAborted();
        const outcome = await this.vital(this.parts.log.append(this.state, eventsFor(this.state), this.lease));
        if (outcome === "lease_lost") this.stop();
        else if (outcome === "moved") await this.catchUp();
        else return this.see(outcome);
      }
    });
  }

  /** Without the store nobody knows whether a write landed. The next lease reads the log and finds out. */
  private vital<Result>(work: Promise<Result>): Promise<Result> {
    return work.catch((error: unknown) => {
      if (isOutage(error)) this.stop({ error });
      throw error;
    });
  }

  private async catchUp(): Promise<void> {
    this.newestSeq = 0;
    this.see(await this.vital(this.parts.log.load(this.lease.runId, this.state)));
  }

  private see(state: RunState): void {
    const { endings, prepared } = this.state;
    this.state = state;
    // What this lease has open must not outlast an ending, nor the settings that it was opened with.
    if (state.endings !== endings || (prepared && state.prepared?.settings !== prepared.settings)) this.stop();
    const wanted = new Set(decide(state).map(({ id }) => id));
    for (const [id, { stopper }] of this.running) if (!wanted.has(id)) stopper.abort();
    this.bell.ring();
  }

  private hear(seq: number): void {
    this.newestSeq = Math.max(this.newestSeq, seq);
    this.bell.ring();
  }

  private async renew(): Promise<void> {
    try {
      const seq = await this.parts.store.leases.renew(this.lease, this.control.leaseMs);
      if (seq === null) this.stop();
      else this.hear(seq);
    } catch (error) {
      // A short outage need not cost a command that is running. Its append will show whether the lease still holds.
      if (!isOutage(error)) this.stop({ error });
    }
  }

  private stop(fault: { error: unknown } | null = null): void {
    this.fault ??= fault;
    this.over.abort();
    for (const { stopper } of this.running.values()) stopper.abort();
    this.bell.ring();
  }

  /** Reads and writes of the log take turns, so each starts from the state that the one before left. */
  private inTurn(work: () => Promise<void>): Promise<void> {
    const turn = this.writes.then(work);
    this.writes = turn.catch(() => {});
    return turn;
  }
}
