import { pathsBetween, withPathsOf } from "../core/checkpoints.ts";
import type { RunState } from "../core/state.ts";
import { Desktop } from "../desktop/index.ts";
import type { CommandResult } from "../ports/sandbox.ts";
import type { SetupOptions, Snapshot, SnapshotOptions, Workspace } from "../ports/workspace.ts";
import type { Checkpoint } from "../protocol/index.ts";
import { takeTurns } from "../support/turns.ts";
import { advance } from "./checkpoint-events.ts";

/**
 * The workspace that the agents and the person's shells share, kept in step with the log. The log also moves without
 * it, when the person saves a file or drops a hunk. Call nothing here while a tool runs, except from that tool's effect.
 */
export class Bench {
  readonly workspace: Workspace;
  readonly desktop: Desktop;
  /** Whether an agent's command has run in this copy. */
  ranCommands = false;
  isSettingUp = false;
  /** Whether a call that was cut off may have changed files, which are then nobody's edit. */
  isSpoiled = false;
  /** When a person last pressed a key in one of its shells. */
  typedAt = 0;
  /** Whether a person's shell has been opened in it, after which not every change on disk is an agent's. */
  private hasGuest = false;
  /** What the disk is known to hold. */
  private onDisk: Checkpoint;
  /** What the log held when the disk was last brought in line, with what has been found on disk for it since. */
  private expected: Checkpoint;
  private visitId: number | undefined;
  private hasUnseenScratch = false;
  private knownCrashes = 0;
  private latestSetup: Promise<CommandResult | null> | null = null;
  /** A guest may arrive just as a tool starts. */
  private readonly inTurn = takeTurns();

  constructor(
    workspace: Workspace,
    { files, visit }: RunState,
    private readonly keys: () => Promise<string[]>,
  ) {
    [this.onDisk, this.expected, this.visitId] = [files, files, visit?.id];
    this.desktop = new Desktop(workspace.sandbox);
    this.workspace = {
      ...workspace,
      setUp: (options) => {
        this.isSettingUp = true;
        this.latestSetup = workspace.setUp(options).finally(() => {
          this.isSettingUp = false;
        });
        return this.latestSetup;
      },
    };
  }

  /** Never a second try, which could run beside an agent's command and be credited with its files. */
  setUpOnce(options: SetupOptions): Promise<CommandResult | null> {
    return this.latestSetup?.catch(() => null) ?? this.workspace.setUp(options);
  }

  follow({ files, visit }: RunState): Promise<void> {
    return this.inTurn(async () => {
      const isNewVisit = this.visitId !== visit?.id;
      // Each visit starts from the checkpoint, whatever a verifier's commands or a background process have written.
      // A file that has not been seen yet may be a guest's, though, and then only what is known is undone.
      if (this.isSpoiled || (isNewVisit && (!this.hasGuest || this.hasUnseenScratch))) {
        await this.workspace.restore(files);
        [this.onDisk, this.hasUnseenScratch, this.isSpoiled] = [files, false, false];
      } else await this.put(files, pathsBetween(isNewVisit ? this.onDisk : this.expected, files));
      [this.expected, this.visitId] = [files, visit?.id];
    });
  }

  /** What has changed on disk, for the caller to record. Whatever it does not record, the next `follow` undoes. */
  snapshot(hint?: SnapshotOptions): Promise<Snapshot> {
    return this.inTurn(async () => {
      const snapshot = await this.look(hint);
      this.onDisk = advance(this.onDisk, snapshot.updates);
      this.expected = advance(this.expected, snapshot.updates);
      return snapshot;
    });
  }

  /** After a command whose changes are scratch work. They are looked at only where they could pass for a person's. */
  passOverScratch(): Promise<void> {
    return this.inTurn(async () => {
      this.hasUnseenScratch = !this.hasGuest;
      if (this.hasGuest) this.onDisk = advance(this.onDisk, (await this.look()).updates);
    });
  }

  /** Before a person's first shell opens. It may be called while a tool runs, whose own end then sees the guest. */
  async admitGuest({ isToolRunning }: { isToolRunning: boolean }): Promise<void> {
    this.hasGuest = true;
    if (this.hasUnseenScratch && !isToolRunning) await this.passOverScratch();
  }

  hasCrashedSinceAsked(): boolean {
    const known = this.knownCrashes;
    this.knownCrashes = this.workspace.sandbox.crashes();
    return this.knownCrashes > known;
  }

  spoil(): void {
    this.isSpoiled = true;
  }

  private async look(hint?: SnapshotOptions): Promise<Snapshot> {
    return this.workspace.snapshot(this.onDisk, { ...hint, keys: await this.keys() });
  }

  private async put(files: Checkpoint, paths: string[]): Promise<void> {
    if (paths.length === 0) return;
    await this.workspace.restore(files, paths);
    this.onDisk = withPathsOf(this.onDisk, files, paths);
  }
}
