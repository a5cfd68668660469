import { keepLogFiles } from "../builder/log-files.ts";
import { decide } from "../core/decide.ts";
import type { Effect } from "../core/effects.ts";
import { taskError } from "../core/failure.ts";
import { isHooked } from "../core/hooks.ts";
import type { RunState } from "../core/state.ts";
import { isActive } from "../core/swarm/state.ts";
import { Modules } from "../hooks/modules/index.ts";
import type { Lease } from "../ports/store.ts";
import type { Blobs } from "../ports/workspace.ts";
import {
  type EventBody,
  isOutage,
  isProblem,
  isTaskProblemCode,
  messageOf,
  Problem,
  type TaskError,
} from "../protocol/index.ts";
import { createBell } from "../support/bell.ts";
import { fullDisk, isDiskFull, namingFullDisk } from "../support/disk.ts";
import type { Routine } from "../support/routine.ts";
import { takeTurns } from "../support/turns.ts";
import { inLane, ofRun, seenFrom } from "./lane-events.ts";
import type { Parts } from "./parts.ts";
import { perform } from "./perform.ts";
import { createRecorder, type EventsFor } from "./recorder.ts";
import { createResources, type Resources } from "./resources.ts";
import { Guest } from "./terminal/guest.ts";
import type { ShellPlaces } from "./terminal/places.ts";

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
  /** Says whether the run is held only for a person's shells. */
  setResting(runId: string, isResting: boolean): void;
  places: ShellPlaces;
}

/**
 * One worker's lease on one run. It keeps the effects that are under way equal to those that `decide` wants.
 * Every append names the `seq` that it follows, so an effect's events land only while the effect is still wanted.
 */
export class Hold {
  private readonly running = new Map<string, { effect: Effect; stopper: AbortController; done: Promise<void> }>();
  private readonly bell = createBell();
  private readonly over = new AbortController();
  /** Aborts when the lease is known to be another's. Until then a guest's last edit may land, even after `over`. */
  private readonly lost = new AbortController();
  private readonly blobs: Blobs;
  private readonly resources: Resources;
  private readonly modules: Modules;
  private readonly logFiles: Routine | null;
  private guest: Guest;
  /** Whether the log has been told of this lease. It is not, for as long as a person only looks. */
  private hasBegun = false;
  private farewell: Parameters<Guest["leave"]>[0] = "moved";
  /** Reads and writes of the log take turns, so each starts from the state that the one before left. */
  private readonly inTurn = takeTurns();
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
    this.blobs = { put: (bytes) => this.vital(put(bytes)), get: (id) => this.vital(get(id)) };
    this.resources = createResources(() => parts.repositoriesOf(state.owner, this.blobs), {
      signal: this.over.signal,
      keys: () => this.vital(parts.keychain.keysOf(this.state)),
      onSandbox: async (sandbox) => {
        if (sandbox !== this.state.prepared?.sandbox)
          await this.append(() => [{ type: "sandbox_changed", sandbox }], this.over.signal);
      },
    });
    this.modules = new Modules(parts.home);
    this.logFiles = state.skill && keepLogFiles(parts, state);
    this.guest = this.expectGuest();
  }

  /** Resolves once nothing of the run is left in this process and the lease is given up. */
  async drive(): Promise<void> {
    const { parts, control, lease } = this;
    const stop = (): void => this.stop();
    const unsubscribe = parts.log.onAppend(lease.runId, (seq) => this.hear(seq ?? Number.POSITIVE_INFINITY));
    const renewal = setInterval(() => this.renew(), control.leaseMs / RENEWALS_PER_LEASE);
    control.signal.addEventListener("abort", stop);
    let hasMetFullDisk = false;
    try {
      // First, so that the key is blanked even from what is appended before the first model call.
      await parts.keychain.recall(this.state);
      while (!this.over.signal.aborted && !control.signal.aborted) await this.step();
    } catch (error) {
      if (!this.over.signal.aborted) this.stop({ error });
    } finally {
      this.stop();
      const mayRecord = !this.fault && !this.lost.signal.aborted && this.farewell !== "rebuilt";
      // An effect may be waiting for the setup that a shell started.
      this.guest.stopSetup();
      await Promise.all([...this.running.values()].map(({ done }) => done));
      await this.guest.leave(this.farewell, { mayRecord }).catch((error: unknown) => {
        if (!this.lost.signal.aborted) this.stop({ error });
      });
      this.modules.close();
      clearInterval(renewal);
      unsubscribe();
      control.signal.removeEventListener("abort", stop);
      await this.logFiles?.stop();
      hasMetFullDisk = isOutage(this.fault?.error) && isDiskFull(parts.home);
      await this.resources.close();
    }
    if (hasMetFullDisk && !isDiskFull(parts.home)) await this.failForFullDisk();
    // After a fault the lease is left to lapse, so that a run which fails at once is not taken again and again.
    else if (this.fault) throw this.fault.error;
    await parts.store.leases.release(lease, null);
  }

  /** Closing the run's workspaces has made room, so another lease would only fill the disk again. */
  private failForFullDisk(): Promise<void> {
    return this.append((now) => {
      const [effect] = decide(now);
      if (!effect) throw this.fault?.error;
      return [this.failureOf(effect, this.errorOf(fullDisk()))];
    }, this.lost.signal);
  }

  private async step(): Promise<void> {
    await this.inTurn(async () => {
      if (this.newestSeq > this.state.seq) await this.catchUp();
    });
    if (this.over.signal.aborted) return;
    await this.resources.dismissExecutors(this.state);
    if (!this.isToolRunning()) await this.attendToGuest();
    const due = this.due();
    if (due.length > 0 && !this.hasBegun) return this.begin();
    for (const effect of due) this.start(effect);
    this.closeIdleLanes();
    const isDraining = this.control.draining.aborted;
    // The next worker sets a timer anew, so it is nothing to wait for.
    if (isDraining)
      for (const { effect, stopper } of this.running.values()) if (effect.kind === "timer") stopper.abort();
    const isResting = this.running.size === 0 && this.guest.isPresent && !isDraining;
    this.control.setResting(this.lease.runId, isResting);
    if (this.running.size > 0 || isResting || this.shouldLinger()) return this.bell.wait(TICK_MS);
    await this.letGo(isDraining);
  }

  private async begin(): Promise<void> {
    this.hasBegun = true;
    // The memory's hook is built in.
    const hooks = [...new Set(["task:complete" as const, ...(await this.modules.load(this.over.signal))])];
    await this.append(() => [{ type: "lease_taken", hooks }], this.over.signal);
  }

  private async attendToGuest(): Promise<void> {
    if (!this.guest.isUnwatched) return this.guest.keepFilesInStep({ isWorkDue: this.due().length > 0 });
    await this.guest.leave("unwatched", { mayRecord: true });
    this.guest = this.expectGuest();
  }

  private async letGo(isDraining: boolean): Promise<void> {
    await this.guest.leave(isDraining ? "moved" : "unwatched", { mayRecord: true });
    await this.resources.close();
    if (await this.parts.store.leases.release(this.lease, this.state.seq)) return this.stop();
    this.guest = this.expectGuest();
    await this.renew();
  }

  /** A stopped effect may still be using the workspace, so nothing new starts in its lane until it has wound down. */
  private due(): Effect[] {
    if (this.control.draining.aborted || this.over.signal.aborted) return [];
    const stopped = [...this.running.values()].filter(({ stopper }) => stopper.signal.aborted);
    const isWindingDown = (lane?: string): boolean => stopped.some(({ effect }) => effect.lane === lane);
    return decide(this.state).filter(({ id, lane }) => !this.running.has(id) && !isWindingDown(lane));
  }

  private closeIdleLanes(): void {
    const isInUse = (id: string): boolean =>
      isActive(this.state.swarm?.lanes.get(id)) || [...this.running.values()].some(({ effect }) => effect.lane === id);
    this.resources.closeLanes((id) => !isInUse(id)).catch((error: unknown) => this.stop({ error }));
  }

  /** In the run's own workspace, which is the one that a guest has. An outside agent may run one at any time. */
  private isToolRunning(): boolean {
    if (this.resources.desk.session) return true;
    return [...this.running.values()].some(({ effect }) => effect.kind === "run_tool" && effect.lane === undefined);
  }

  private expectGuest(): Guest {
    return new Guest(this.parts, {
      resources: this.resources,
      blobs: this.blobs,
      places: this.control.places,
      isExpected: Boolean(this.lease.isVisit),
      state: () => this.state,
      // What was found on the old base would undo the new one's changes to the same files.
      append: (eventsFor) =>
        this.append((now) => {
          if (this.farewell === "rebuilt") throw new Problem("conflict", "The task's base or settings have changed.");
          return eventsFor(now);
        }, this.lost.signal),
      isToolRunning: () => this.isToolRunning(),
      ring: () => this.bell.ring(),
    });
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
    this.running.set(effect.id, { effect, stopper, done });
  }

  private async run(effect: Effect, signal: AbortSignal): Promise<void> {
    const { parts, modules } = this;
    const { lane } = effect;
    const state = seenFrom(lane, this.state);
    const resources = lane === undefined ? this.resources : this.resources.ofLane(lane);
    const record = createRecorder(
      (eventsFor) => this.append(inLane(lane, eventsFor), signal),
      () => `${this.state.seq}${lane === undefined ? "" : `-${lane}`}`,
    );
    try {
      await perform(effect, { state, parts, resources, modules, record, signal });
      if (!signal.aborted) throw new Error(`The effect ${effect.id} ended with no result.`);
    } catch (error) {
      if (effect.kind === "run_tool") await resources.spoilBench();
      if (isOutage(error)) throw error;
      if (!signal.aborted) await record.commit(ofRun(this.failureOf(effect, this.errorOf(error))));
    } finally {
      record.close();
    }
  }

  private failureOf(effect: Effect, error: TaskError): EventBody {
    // A fault in running the hooks of an error neither replaces that error nor runs them again.
    if (effect.kind === "hooks" && effect.point === "task:error") return { type: "run_failed", error: effect.error };
    return { type: !this.state.ended && isHooked(this.state, "task:error") ? "run_failing" : "run_failed", error };
  }

  private errorOf(thrown: unknown): TaskError {
    const error = namingFullDisk(thrown);
    if (isProblem(error) && isTaskProblemCode(error.code)) return taskError(error.code, error.message);
    this.parts.logger.fault(error, `Task ${this.state.name}`);
    return taskError(
      "execution_error",
      `Proofloop itself failed (${messageOf(error)}). The work so far is kept. Send the task a message to go on.`,
    );
  }

  private append(eventsFor: EventsFor, signal: AbortSignal): Promise<void> {
    return this.inTurn(async () => {
      for (;;) {
        signal.throwIfAborted();
        const outcome = await this.vital(this.parts.log.append(this.state, eventsFor(this.state), this.lease));
        if (outcome === "lease_lost") this.lose();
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
    this.logFiles?.poke();
    // What this lease has open must not outlast an ending, nor the settings that it was opened with.
    const isRebuilt = prepared !== null && state.prepared?.settings !== prepared.settings;
    if (isRebuilt || state.endings !== endings) {
      if (this.farewell !== "rebuilt") this.farewell = isRebuilt ? "rebuilt" : "ended";
      this.stop();
    }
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
      if (seq === null) this.lose();
      else this.hear(seq);
    } catch (error) {
      // A short outage need not cost a command that is running. Its append will show whether the lease still holds.
      if (!isOutage(error)) this.stop({ error });
    }
  }

  private lose(): void {
    this.lost.abort();
    this.stop();
  }

  private stop(fault: { error: unknown } | null = null): void {
    this.fault ??= fault;
    this.over.abort();
    for (const { stopper } of this.running.values()) stopper.abort();
    this.bell.ring();
  }
}
