import { setTimeout } from "node:timers/promises";
import type { Overlay, Project, WatchCommand, Workspace } from "../../ports/workspace.ts";
import { Problem } from "../../protocol/index.ts";
import { attempt, type Check, type Run, setUp } from "../run.ts";
import type { Candidate, FileState } from "./candidates.ts";

export type Results = Omit<Run, "name">;

/** Python's bytecode and many other caches know a source by its size and the second in which it was written. */
const CACHE_TICK_MS = 1050;

/** A trial keeps what it needs of its output. All of it, for every hunk, would swamp the log. */
const unwatched: WatchCommand = async () => ({ output() {}, async end() {} });

/** A workspace that holds the whole change, and runs the checks with any one hunk taken out. */
export class Rig {
  private workspace: Workspace | null = null;
  private missing: Candidate | null = null;
  private openedAt = 0;
  private readonly writtenAt = new Map<string, number>();

  constructor(
    private readonly project: Project,
    private readonly change: Overlay,
    private readonly signal: AbortSignal,
  ) {}

  /** `without` is null for the whole change. `limitsMs` has the time for each check, where that is less than usual. */
  async run(without: Candidate | null, limitsMs: number[] = []): Promise<Results> {
    const { project, signal } = this;
    const options = { signal, watch: unwatched };
    const isNew = this.workspace === null;
    this.workspace ??= await project.openWorkspace(this.change, signal);
    const { workspace } = this;
    if (without !== this.missing) {
      if (this.missing) await this.put(workspace, this.missing.subject.path, this.missing.kept);
      if (without) await this.put(workspace, without.subject.path, without.reverted());
      this.missing = without;
    }
    if (isNew) {
      this.openedAt = performance.now();
      const failedSetup = await setUp(project, workspace, options);
      if (failedSetup) return this.close().then(() => ({ failedSetup, checks: [] }));
    }
    const checks: Check[] = [];
    for (const [place, command] of project.settings.checks.entries()) {
      const timeoutMs = Math.min(project.settings.timeoutSeconds * 1000, limitsMs[place] ?? Number.POSITIVE_INFINITY);
      checks.push(await attempt({ ...options, sandbox: workspace.sandbox, timeoutMs }, command));
    }
    return { failedSetup: null, checks };
  }

  /** The next run starts from nothing. */
  async close(): Promise<void> {
    const { workspace } = this;
    this.workspace = null;
    this.missing = null;
    this.openedAt = 0;
    this.writtenAt.clear();
    await workspace?.close();
  }

  private async put({ sandbox }: Workspace, path: string, file: FileState): Promise<void> {
    if (!file) return sandbox.remove(path);
    const wait = (this.writtenAt.get(path) ?? this.openedAt) + CACHE_TICK_MS - performance.now();
    if (this.openedAt > 0 && wait > 0) await setTimeout(wait, undefined, { signal: this.signal });
    const written = await sandbox.write(path, file.bytes, file.mode);
    if ("failure" in written) {
      throw new Problem("execution_error", `${path} could not be put in the workspace (${written.failure}).`);
    }
    this.writtenAt.set(path, performance.now());
  }
}
