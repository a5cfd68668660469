import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { CommandResult, Sandbox, Sandboxes } from "../ports/sandbox.ts";
import type { Blobs, FileLimits, Overlay, SetupOptions, Workspace } from "../ports/workspace.ts";
import type { Base, FileVersion, ProjectSettings } from "../protocol/index.ts";
import { takeTurns } from "../support/turns.ts";
import type { BaseFiles } from "./base-files.ts";
import type { CheckOut } from "./checkout.ts";
import { createDependencyCache, type DependencyCache } from "./dependency-cache.ts";
import { explain } from "./git.ts";
import { collidesWith } from "./paths.ts";
import { removeFolder, type Storage } from "./storage.ts";
import { startTracker, type Tracker } from "./tracker.ts";

interface Parts {
  origin: Base["origin"];
  base: BaseFiles;
  settings: ProjectSettings;
  checkOut: CheckOut;
  sandboxes: Sandboxes;
  storage: Storage;
  blobs: Blobs;
  limits: FileLimits;
}

export async function openWorkspace(asked: Overlay, signal: AbortSignal, parts: Parts): Promise<Workspace> {
  const { base, settings } = parts;
  const overlay = completeOverlay(asked, base);
  const folder = await parts.storage.scratch();
  const [work, home] = [join(folder, "work"), join(folder, "home")];
  let sandbox: Sandbox | undefined;
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => {
    closing ??= Promise.resolve(sandbox?.close()).finally(() => removeFolder(folder));
    return closing;
  };

  try {
    const untouched = [...base.files].filter(([path]) => !overlay.has(path));
    await mkdir(home);
    await parts
      .checkOut(
        work,
        untouched.map(([path]) => path),
        signal,
      )
      .catch(explain("repository_error", "The base commit could not be checked out.", signal));
    const { image, hosts, env } = settings;
    sandbox = await parts.sandboxes.open({ folder, image, hosts, env, signal });
    const tracker = await startTracker({ ...parts, sandbox, overlay });
    signal.throwIfAborted();
    const files = new Map<string, FileVersion>(untouched);
    for (const [path, version] of overlay) if (version) files.set(path, version);
    const cache = createDependencyCache({ ...parts, sandbox, home, files });
    return { ...assemble({ sandbox, tracker, cache, settings, isPlainBase: overlay.size === 0 }), close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** Drops what no change may hold, and removes the base's files that stand in the way of the rest. */
function completeOverlay(asked: Overlay, base: BaseFiles): Overlay {
  const allowed = [...asked].filter(([path]) => !base.refusal(path));
  const isInTheWay = collidesWith(allowed.flatMap(([path, version]) => (version ? [path] : [])));
  return new Map([...[...base.files.keys()].filter(isInTheWay).map((path) => [path, null] as const), ...allowed]);
}

interface Pieces {
  sandbox: Sandbox;
  tracker: Tracker;
  cache: DependencyCache;
  settings: ProjectSettings;
  isPlainBase: boolean;
}

function assemble({ sandbox, tracker, cache, settings, isPlainBase }: Pieces): Omit<Workspace, "close"> {
  /** Only what setup makes of the untouched base is fit to hand to other tasks. */
  let isClean = isPlainBase;
  let setup: "untried" | "failed" | "done" = "untried";
  /** Each scan reports a change only once, so two at a time could credit it to the wrong maker. */
  const inTurn = takeTurns();

  function soiling<Args extends unknown[], Result>(act: (...args: Args) => Result): (...args: Args) => Result {
    return (...args) => {
      isClean = false;
      return act(...args);
    };
  }

  async function setUp({ signal, watch }: SetupOptions): Promise<CommandResult | null> {
    const line = settings.setup;
    if (!line || setup === "done") return null;
    const isFirstTry = setup === "untried";
    setup = "failed";
    await tracker.scan("agent");
    const watcher = await watch(line);
    let result: CommandResult | undefined;
    try {
      const isWarm = isFirstTry && (await cache.restore(signal));
      const timeoutMs = settings.timeoutSeconds * 1000;
      result = await sandbox.run({ line, timeoutMs, signal, onOutput: (piece) => watcher.output(piece) });
      if (result.end !== "exited" || result.exitCode !== 0) return result;
      setup = "done";
      if (isFirstTry && !isWarm && isClean) await cache.save(signal, () => isClean);
      return result;
    } finally {
      await watcher.end(result?.exitCode ?? null);
      await tracker.scan("setup").catch((error) => {
        if (!signal.aborted) throw error;
      });
    }
  }

  return {
    sandbox: {
      ...sandbox,
      run: soiling(sandbox.run),
      openShell: soiling(sandbox.openShell),
      startProgram: soiling(sandbox.startProgram),
      write: soiling(sandbox.write),
      remove: soiling(sandbox.remove),
    },
    setUp: (options) => inTurn(() => setUp(options)),
    snapshot: (checkpoint, hint) => inTurn(() => tracker.snapshot(checkpoint, hint)),
    restore: soiling((checkpoint, paths) => inTurn(() => tracker.restore(checkpoint, paths))),
  };
}
