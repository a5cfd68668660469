import type { RunState } from "../core/state.ts";
import type { Snapshot, Workspace } from "../ports/workspace.ts";
import type { Checkpoint } from "../protocol/index.ts";
import { advance, pathsBetween } from "./checkpoint-events.ts";

/**
 * The workspace that the agents and the person's shells share, kept in step with the log. The log also moves without
 * it, when the person saves a file or drops a hunk. Call nothing here while a tool runs, except from that tool's effect.
 */
export class Bench {
  /** Whether an agent's command has run in this copy. */
  ranCommands = false;
  /** Whether a person's shell has been opened in it, after which not every change on disk is an agent's. */
  hasGuest = false;
  /** What the disk is known to hold. */
  private onDisk: Checkpoint;
  /** What the log held when the disk was last brought in line, with what has been found on disk for it since. */
  private expected: Checkpoint;
  private visitId: number | undefined;
  private hasUnseenScratch = false;

  constructor(
    readonly workspace: Workspace,
    { files, visit }: RunState,
  ) {
    [this.onDisk, this.expected, this.visitId] = [files, files, visit?.id];
  }

  async follow({ files, visit }: RunState): Promise<void> {
    // Each visit starts from the checkpoint, whatever a verifier's commands or a background process have written.
    if (this.visitId !== visit?.id) {
      await this.workspace.restore(files);
      [this.onDisk, this.hasUnseenScratch] = [files, false];
    } else {
      const paths = pathsBetween(this.expected, files);
      if (paths.length > 0) await this.workspace.restore(files, paths);
      const onDisk = new Map([...this.onDisk].filter(([path]) => !paths.includes(path)));
      for (const change of paths.flatMap((path) => files.get(path) ?? [])) onDisk.set(change.path, change);
      this.onDisk = onDisk;
    }
    [this.expected, this.visitId] = [files, visit?.id];
  }

  /** What has changed on disk, for the caller to record. Whatever it does not record, the next `follow` undoes. */
  async snapshot(hint?: Parameters<Workspace["snapshot"]>[1]): Promise<Snapshot> {
    const snapshot = await this.workspace.snapshot(this.onDisk, hint);
    this.onDisk = advance(this.onDisk, snapshot.updates);
    this.expected = advance(this.expected, snapshot.updates);
    return snapshot;
  }

  /** After a command whose changes are scratch work. They are looked at only where they could pass for a person's. */
  async passOverScratch(): Promise<void> {
    this.hasUnseenScratch = !this.hasGuest;
    if (this.hasGuest) this.onDisk = advance(this.onDisk, (await this.workspace.snapshot(this.onDisk)).updates);
  }

  /** Before a person's first shell opens. It may be called while a tool runs, whose own end then sees the guest. */
  async admitGuest({ isToolRunning }: { isToolRunning: boolean }): Promise<void> {
    this.hasGuest = true;
    if (this.hasUnseenScratch && !isToolRunning) await this.passOverScratch();
  }
}
