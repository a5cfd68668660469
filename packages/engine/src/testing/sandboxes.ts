import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { Sandbox, Sandboxes, SandboxSpec } from "../ports/sandbox.ts";
import type { SandboxKind } from "../protocol/index.ts";
import { createSandboxes, DEFAULT_SANDBOX_LIMITS, type SandboxOptions } from "../sandbox/index.ts";
import { type Files, temporaryFolder, writeFiles } from "./folders.ts";

export const hasBubblewrap = spawnSync("bwrap", ["--unshare-all", "--ro-bind", "/", "/", "true"]).status === 0;

/** Tests never pull an image, so they use Docker only when one is named, as `.ci/docker.sh` does. */
export const hasDocker = Boolean(process.env.PROOFLOOP_TEST_IMAGE);

export function testSandboxes(kind: SandboxKind = "none", options: Partial<SandboxOptions> = {}): Sandboxes {
  const { PATH, HOME, DOCKER_HOST, PROOFLOOP_TEST_IMAGE } = process.env;
  return createSandboxes({
    instance: `test-${randomUUID().slice(0, 8)}`,
    choice: kind,
    allowNone: async () => false,
    image: PROOFLOOP_TEST_IMAGE ?? null,
    hosts: [],
    limits: DEFAULT_SANDBOX_LIMITS,
    env: { PATH, HOME, DOCKER_HOST },
    ...options,
  });
}

/** A sandbox whose workspace holds `files`, closed when the current test ends. `folder` is its place on the host. */
export async function openTestSandbox(
  files: Files = {},
  kind: SandboxKind | Sandboxes = "none",
  spec: Partial<SandboxSpec> = {},
): Promise<Sandbox & { folder: string }> {
  const folder = spec.folder ?? temporaryFolder();
  for (const name of ["work", "home"]) mkdirSync(join(folder, name), { recursive: true });
  writeFiles(join(folder, "work"), files);
  const sandboxes = typeof kind === "string" ? testSandboxes(kind) : kind;
  const signal = new AbortController().signal;
  const sandbox = await sandboxes.open({ folder, image: null, hosts: [], env: {}, signal, ...spec });
  onTestFinished(() => sandbox.close());
  return { ...sandbox, folder };
}
