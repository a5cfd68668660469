import type Docker from "dockerode";
import type { SandboxSpec } from "../../ports/sandbox.ts";
import { messageOf, Problem } from "../../protocol/index.ts";
import { DESKTOP_LABEL, missingInImage } from "./desktop-needs.ts";
import { removeContainer, startContainer } from "./docker-container.ts";
import { type Daemon, ensureImage, reachDaemon } from "./docker-daemon.ts";
import { findRunnerNode, type RunnerNode } from "./docker-node.ts";
import {
  accountFiles,
  handOver,
  INSIDE,
  inPlace,
  type Mount,
  NOBODY,
  sandboxMounts,
  workerIsRoot,
  writeEtcFiles,
} from "./folder.ts";
import type { Kind, KindOptions, Obstacle, SandboxLimits } from "./kind.ts";
import { isLeftOver } from "./marks.ts";
import { isObstacle } from "./probe.ts";
import { ptyMounts } from "./pty.ts";

const DEFAULT_IMAGE = "node:22-bookworm";
const INSTANCE_LABEL = "proofloop.instance";
const MARK_LABEL = "proofloop.mark";
/** A pull that fails can take a while, so not every sandbox of a task waits for another. */
const PULL_RETRY_MS = 5 * 60_000;

function userOf({ rootless }: Daemon): [uid: number, gid: number] {
  if (workerIsRoot) return [NOBODY, NOBODY];
  // A rootless daemon's user 0 is the worker's own user, and no other could write to the workspace.
  return rootless ? [0, 0] : [process.getuid?.() ?? NOBODY, process.getgid?.() ?? NOBODY];
}

function confinement(daemon: Daemon, limits: SandboxLimits, mounts: Mount[]): Docker.HostConfig {
  return {
    NetworkMode: "none",
    CapDrop: ["ALL"],
    SecurityOpt: ["no-new-privileges"],
    ReadonlyRootfs: true,
    Memory: limits.memoryBytes,
    MemorySwap: limits.memoryBytes,
    PidsLimit: limits.processes,
    NanoCpus: Math.round(Math.min(limits.cpus, daemon.cpus) * 1e9),
    ShmSize: 512 * 1024 * 1024,
    Ulimits: [{ Name: "core", Soft: 0, Hard: 0 }],
    // Unlike `Binds`, these fail when the daemon can't see the source.
    Mounts: mounts.map(({ from, to, writable }) => ({ Type: "bind", Source: from, Target: to, ReadOnly: !writable })),
  };
}

export function dockerKind({ instance, limits, env, shown = [], ...options }: KindOptions): Kind {
  const defaultImage = options.image ?? DEFAULT_IMAGE;
  let node: Promise<RunnerNode> | undefined;
  let failedPull: { obstacle: Obstacle; until: number } | null = null;

  async function recentFailure({ docker }: Daemon): Promise<Obstacle | null> {
    if (!failedPull || Date.now() > failedPull.until) return null;
    const { obstacle } = failedPull;
    return docker
      .getImage(defaultImage)
      .inspect()
      .then(
        () => null,
        () => obstacle,
      );
  }

  /** The default image is an obstacle when it can't be had. A repository's own has no substitute. */
  async function fetchImage(
    daemon: Daemon,
    { image, signal }: Pick<SandboxSpec, "image" | "signal">,
  ): Promise<Obstacle | null> {
    const name = image ?? defaultImage;
    const known = image ? null : await recentFailure(daemon);
    if (known) return known;
    try {
      await ensureImage(daemon.docker, name, signal);
      return null;
    } catch (error) {
      signal.throwIfAborted();
      const cause = `Docker could not get the image ${name}: ${messageOf(error).trim()}.`;
      const fix = `Pull it yourself, or name another ${image ? "as `image` in .proofloop/config.yaml" : "in PROOFLOOP_SANDBOX_IMAGE"}.`;
      if (image) throw new Problem("sandbox_unavailable", `${cause} ${fix}`);
      failedPull = { obstacle: { cause, fix }, until: Date.now() + PULL_RETRY_MS };
      return failedPull.obstacle;
    }
  }

  async function blameDaemon(error: unknown): Promise<never> {
    const daemon = await reachDaemon(env);
    if (!isObstacle(daemon)) throw error;
    throw new Problem(
      "sandbox_unavailable",
      `Docker has gone away, and the work so far is kept. Start Docker again, then resume the task. ${daemon.cause}`,
    );
  }

  return {
    async obstacle() {
      const daemon = await reachDaemon(env);
      return isObstacle(daemon) ? daemon : recentFailure(daemon);
    },
    async desktopObstacle(spec) {
      const daemon = await reachDaemon(env);
      if (isObstacle(daemon)) return `${daemon.cause} ${daemon.fix}`;
      const obstacle = await fetchImage(daemon, spec);
      if (obstacle) return `${obstacle.cause} ${obstacle.fix}`;
      const image = spec.image ?? defaultImage;
      const { Config } = await daemon.docker.getImage(image).inspect();
      return Config?.Labels?.[DESKTOP_LABEL] ? null : missingInImage(image);
    },
    async prepare(spec) {
      const daemon = await reachDaemon(env);
      if (isObstacle(daemon)) return daemon;
      const obstacle = await fetchImage(daemon, spec);
      if (obstacle) return obstacle;
      node ??= findRunnerNode();
      const user = userOf(daemon);
      const [{ mounts, line }, etc] = await Promise.all([
        node,
        writeEtcFiles(spec.folder, accountFiles(...user)),
        handOver(spec.folder),
      ]);
      return {
        ...INSIDE,
        // Another system's ripgrep does not run in a Linux container.
        paths: process.platform === "linux" ? INSIDE.paths : { ...INSIDE.paths, ripgrep: "rg" },
        env: { USER: "sandbox" },
        launch: (mark) =>
          startContainer(daemon.docker, {
            Image: spec.image ?? defaultImage,
            Entrypoint: line,
            Cmd: [INSIDE.runner],
            User: user.join(":"),
            WorkingDir: "/",
            Hostname: "sandbox",
            Healthcheck: { Test: ["NONE"] },
            Labels: { [INSTANCE_LABEL]: instance, [MARK_LABEL]: mark },
            HostConfig: confinement(daemon, limits, [
              ...sandboxMounts(spec.folder),
              ...ptyMounts(),
              ...etc,
              ...mounts,
              ...inPlace(shown),
            ]),
          }).catch(blameDaemon),
      };
    },
    async reap() {
      const daemon = await reachDaemon(env);
      if (isObstacle(daemon)) return;
      const filters = { label: [`${INSTANCE_LABEL}=${instance}`] };
      const containers = await daemon.docker.listContainers({ all: true, filters });
      const leftOver = containers.filter(({ Labels }) => isLeftOver(instance, Labels[MARK_LABEL] ?? ""));
      await Promise.all(leftOver.map(({ Id }) => removeContainer(daemon.docker.getContainer(Id))));
    },
  };
}
