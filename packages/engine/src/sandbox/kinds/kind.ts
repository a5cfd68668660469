import type { Readable, Writable } from "node:stream";
import type { SandboxSpec } from "../../ports/sandbox.ts";
import type { RunnerPaths } from "../wire/messages.ts";

export interface SandboxLimits {
  memoryBytes: number;
  /** Threads count too. */
  processes: number;
  cpus: number;
  diskBytes: number;
}

export interface KindOptions {
  /** A short id of the data folder, which labels what `reap` may remove. */
  instance: string;
  image: string | null;
  limits: SandboxLimits;
  /** Files and folders of the host that every sandbox sees, read-only and at their own paths. */
  shown?: string[];
  /** Read only for PATH, HOME, DOCKER_HOST and proxy, certificate and package-mirror settings. */
  env: NodeJS.ProcessEnv;
}

/** One life of a runner. */
export interface RunnerProcess {
  input: Writable;
  output: Readable;
  /** The start of what it wrote to standard error. */
  complaint(): string;
  /** Resolves when the runner and all that it started are gone. */
  stop(): Promise<void>;
}

/** A sandbox's folder, made ready for a runner. */
export interface Enclosure {
  paths: RunnerPaths;
  /** Where commands find the file `certificates.pem` of the sandbox's folder. */
  certificates: string;
  env: Record<string, string>;
  /** `mark` is what the marks of the runner's commands will start with. */
  launch(mark: string): Promise<RunnerProcess>;
}

export interface Obstacle {
  cause: string;
  fix: string;
}

export interface Kind {
  /** Null when this kind can be used. */
  obstacle(): Promise<Obstacle | null>;
  prepare(spec: SandboxSpec): Promise<Enclosure | Obstacle>;
  desktopObstacle(spec: Pick<SandboxSpec, "image" | "signal">): Promise<string | null>;
  reap(): Promise<void>;
}
