import { mayChangeFiles } from "../../core/loop/state.ts";
import { type Call, currentAgent, currentConversation, type RunState, required } from "../../core/state.ts";
import { keeperOf } from "../../core/swarm/ownership.ts";
import { isHookScript, type Place, putBaseScripts } from "../../hooks/places.ts";
import { runsOnly } from "../../policy/index.ts";
import type { Sandbox } from "../../ports/sandbox.ts";
import type { ToolOutcome } from "../../ports/tools.ts";
import type { FileUpdate, Snapshot, SnapshotOptions } from "../../ports/workspace.ts";
import { type EventBody, isDesktopTool } from "../../protocol/index.ts";
import { collidesWith } from "../../workspace/index.ts";
import type { Bench } from "../bench.ts";
import { advance, checkpointEvents } from "../checkpoint-events.ts";
import type { EffectContext } from "../effect-context.ts";

/** What one tool call and its hooks change in the agents' workspace, gathered until it is recorded. */
export class CallChanges implements Place {
  readonly leftOut: Snapshot["leftOut"] = [];
  /** Whether a repository's hook has run, whose work should not be repeated. */
  hasRunHook = false;
  private readonly found = new Map<string, FileUpdate>();
  private readonly startedAt = Date.now();
  private isTypedBeside = false;

  constructor(
    private readonly call: Pick<Call, "name">,
    private readonly context: EffectContext,
  ) {}

  get updates(): FileUpdate[] {
    return [...this.found.values()];
  }

  async addThoseOf({ touched }: Pick<Extract<ToolOutcome, { result: unknown }>, "touched">): Promise<void> {
    if (!touched) return;
    if ("path" in touched) return void (await this.look({ written: touched.path }));
    this.isTypedBeside = (await this.bench()).typedAt >= this.startedAt;
    const { checks } = required(this.context.state.prepared, "project").settings;
    const isCheck = touched.isCheck ?? (await runsOnly(touched.command, checks));
    await this.look({ newFilesAreGenerated: isCheck && !this.isTypedBeside });
  }

  async enter(): Promise<Sandbox> {
    const { state, resources, record, signal } = this.context;
    const bench = await this.bench();
    await bench.setUpOnce({ signal, watch: record.watch("setup") });
    await putBaseScripts(bench.workspace, await resources.project(state), this.changedScripts());
    this.hasRunHook = true;
    return bench.workspace.sandbox;
  }

  async leave(): Promise<string[]> {
    const files = advance(this.context.state.files, this.updates);
    await (await this.bench()).workspace.restore(files, this.changedScripts());
    return (await this.look()).map(({ path }) => path);
  }

  /**
   * The checkpoint on the run as it is now. It lacks the `overruled` paths, where the person's version stands, and the
   * `foreign` ones, which another unit keeps.
   */
  eventsOn(now: RunState): { events: EventBody[]; overruled: string[]; foreign: { path: string; keeper: string }[] } {
    const isContested = collidesWith(this.contestedPaths(now));
    const paths = [...this.found.keys()];
    const keepers = new Map(paths.map((path) => [path, keeperOf(now, path)]));
    const kept = this.updates.filter(({ path }) => !isContested(path) && !keepers.get(path));
    return {
      events: checkpointEvents(now.files, kept),
      overruled: paths.filter(isContested),
      foreign: [...keepers].flatMap(([path, keeper]) => (keeper ? { path, keeper } : [])),
    };
  }

  /**
   * The files that the person has edited without this call's knowing. `edit` and `write` look at a file before they
   * change it, so only a shell command is blind to an edit from before it began. Where the person has typed in a shell
   * meanwhile, a file that they had changed there may hold their next save.
   */
  private contestedPaths(now: RunState): string[] {
    const began = this.context.state;
    const known =
      this.call.name === "bash" || isDesktopTool(this.call.name)
        ? currentConversation(began).editsHeard
        : began.edits.length;
    return now.edits.slice(known).flatMap(({ way, paths }) => (this.isTypedBeside && way === "terminal" ? [] : paths));
  }

  private changedScripts(): string[] {
    return [...advance(this.context.state.files, this.updates).keys()].filter(isHookScript);
  }

  /** Following the log would undo what has been found and is not in it yet. */
  private bench(): Promise<Bench> {
    const { state, resources } = this.context;
    return this.found.size > 0 ? resources.benchAsItIs(state) : resources.bench(state);
  }

  private async look(hint?: SnapshotOptions): Promise<FileUpdate[]> {
    const bench = await this.bench();
    // What an agent without the editing tools does in a shell is scratch work, and is undone at the next visit.
    if (!mayChangeFiles(currentAgent(this.context.state))) return bench.passOverScratch().then(() => []);
    const { updates, leftOut } = await bench.snapshot(hint);
    for (const update of updates) this.found.set(update.path, update);
    this.leftOut.push(...leftOut);
    return updates;
  }
}
