import { requirePrepared } from "../../core/answers.ts";
import { isOutage, isProblem } from "../../protocol/index.ts";
import type { Bench } from "../bench.ts";
import type { Parts } from "../parts.ts";
import type { Resources } from "../resources.ts";
import { Visitors } from "../visits/visitors.ts";
import { type EditLog, recordShellEdits } from "./edits.ts";
import type { ShellPlaces } from "./places.ts";
import { setUpInView } from "./setup.ts";
import { Shells } from "./shells.ts";

const UNWATCHED_MINUTES = 15;
/** How long a worker waits for the shell that it was called for, or for another after the last. */
const EXPECTING_MS = 3000;
/** A look at the files holds up the runner, and so the echo. It waits for a pause, though not for ever. */
const PAUSE_MS = 300;
const LOOK_MS = 5000;
const FREE_EDITS = 4;

const FAREWELLS = {
  unwatched: `No page was open on this shell for ${UNWATCHED_MINUTES} minutes, so it was closed.`,
  ended: "The task ended, and its sandbox closed with it.",
  rebuilt: "The task's base or settings changed, so its sandbox was closed.",
  moved: "The worker that held this shell stopped.",
};

/** What a lease lends to its guest. */
export interface Hospitality extends EditLog {
  resources: Resources;
  places: ShellPlaces;
  isExpected: boolean;
  isToolRunning(): boolean;
  /** Asks for `keepFilesInStep` to be called soon. */
  ring(): void;
}

/** A person's stay in a run's workspace: their shells, previews and desktop, and what they change through them. */
export class Guest {
  private readonly shells: Shells;
  private readonly visitors: Visitors;
  private readonly skipSetup = new AbortController();
  private admission: Promise<Bench> | null = null;
  /** Set once shells may run in it. */
  private bench: Bench | null = null;
  /** One who only looks has made no edit, whatever the server that they look at may write. */
  private hasHands = false;
  private expectedUntil: number;
  private activeAt = 0;
  private lookedAt = 0;
  /** The edits recorded since a key was last pressed. */
  private unaskedEdits = 0;
  private pause: NodeJS.Timeout | undefined;
  private hasLeft = false;

  constructor(
    parts: Parts,
    private readonly host: Hospitality,
  ) {
    this.expectedUntil = host.isExpected ? Date.now() + EXPECTING_MS : 0;
    this.shells = new Shells(parts, {
      run: host.state(),
      places: host.places,
      prepare: async () => (await this.admit({ hasHands: true })).workspace.sandbox,
      onInput: (text) => this.noteInput(text),
      onActivity: () => this.noteActivity(),
    });
    this.visitors = new Visitors(parts, {
      ...host,
      admit: (how) => this.admit(how),
      onInput: () => {
        this.noteInput("");
        this.noteActivity();
      },
    });
  }

  /** Whether the workspace should stay open though the run has nothing to do. */
  get isPresent(): boolean {
    if (this.visitors.isPresent) return true;
    return this.shells.count > 0 ? !this.isUnwatched : Date.now() < this.expectedUntil;
  }

  get isUnwatched(): boolean {
    if (this.visitors.isPresent) return false;
    return this.shells.count > 0 && Date.now() - this.shells.watchedAt >= UNWATCHED_MINUTES * 60_000;
  }

  /** Brings the shells' changes into the log, and the log's onto the disk. Call it only while no tool runs. */
  async keepFilesInStep({ isWorkDue }: { isWorkDue: boolean }): Promise<void> {
    const { bench, activeAt, lookedAt } = this;
    if (!bench) return;
    const hasPaused = Date.now() - activeAt >= PAUSE_MS;
    // A job in the background may write files and print nothing.
    const isOverdue = (this.shells.count > 0 || bench.desktop.isStarted) && Date.now() - lookedAt > LOOK_MS;
    await this.tellingFaults(async () => {
      if (this.hasHands) await bench.admitGuest({ isToolRunning: false });
      const isDue = isOverdue || (activeAt >= lookedAt && (isWorkDue || hasPaused));
      if (isDue && Date.now() - lookedAt >= this.restMs) await this.look(bench);
      await bench.follow(this.host.state());
    });
  }

  stopSetup(): void {
    this.skipSetup.abort();
  }

  /** Ends the shells, and unless the log is out of reach records what they changed last. Safe to call twice. */
  async leave(farewell: keyof typeof FAREWELLS, { mayRecord }: { mayRecord: boolean }): Promise<void> {
    if (this.hasLeft) return;
    this.hasLeft = true;
    this.stopSetup();
    this.shells.close(FAREWELLS[farewell]);
    this.visitors.close();
    clearTimeout(this.pause);
    const { bench } = this;
    if (bench && mayRecord) await this.tellingFaults(() => this.look(bench));
  }

  /** Each edit is stored and starts the proof afresh, so a job that keeps writing is looked at ever more rarely. */
  private get restMs(): number {
    return this.unaskedEdits < FREE_EDITS ? 0 : LOOK_MS * 2 ** (this.unaskedEdits - FREE_EDITS + 1);
  }

  private noteInput(text: string): void {
    if (text === "\x03") this.stopSetup();
    this.unaskedEdits = 0;
    if (this.bench) this.bench.typedAt = Date.now();
  }

  private noteActivity(): void {
    if (this.hasLeft) return;
    this.activeAt = Date.now();
    this.expectedUntil = this.activeAt + EXPECTING_MS;
    // A timer may fire a little before the clock says that its time is up.
    this.pause = this.pause?.refresh() ?? setTimeout(this.host.ring, PAUSE_MS + 10);
  }

  private async admit({ hasHands }: { hasHands: boolean }): Promise<Bench> {
    this.admission ??= this.openBench().catch((error: unknown) => {
      this.admission = null;
      throw error;
    });
    const bench = await this.admission;
    if (hasHands && !this.hasHands) await bench.admitGuest({ isToolRunning: this.host.isToolRunning() });
    this.hasHands ||= hasHands;
    return bench;
  }

  private async openBench(): Promise<Bench> {
    const { state, resources, isToolRunning } = this.host;
    requirePrepared(state());
    const bench = await resources.benchAsItIs(state());
    if (!isToolRunning()) await bench.follow(state());
    await setUpInView(bench, (text) => this.shells.show(text), this.skipSetup.signal);
    [this.bench, this.lookedAt] = [bench, Date.now()];
    this.host.ring();
    return bench;
  }

  private async look(bench: Bench): Promise<void> {
    this.lookedAt = Date.now();
    if (bench.isSpoiled || !this.hasHands) return;
    const { paths, notice } = await recordShellEdits(bench, this.host);
    if (notice) this.shells.announce({ type: "notice", message: notice });
    if (paths.length === 0 || ++this.unaskedEdits !== FREE_EDITS) return;
    const message = `${paths[0]} keeps changing, which restarts the proof, so it is recorded less and less often. If it is no part of your change, have git ignore it.`;
    this.shells.announce({ type: "notice", message });
  }

  /** What a person does to their sandbox must not fail their task. */
  private async tellingFaults(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!isProblem(error) || isOutage(error)) throw error;
      this.shells.announce({ type: "notice", message: `The files could not be kept in step. ${error.message}` });
    }
  }
}
