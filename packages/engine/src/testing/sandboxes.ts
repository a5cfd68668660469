import { spawnSync } from "node:child_process";
import { randomInt, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, onTestFinished } from "vitest";
import type { Command, CommandResult, Sandbox, Sandboxes, SandboxSpec } from "../ports/sandbox.ts";
import type { SandboxKind } from "../protocol/index.ts";
import { createSandboxes, DEFAULT_SANDBOX_LIMITS, type SandboxOptions } from "../sandbox/index.ts";
import { missingOnHost } from "../sandbox/kinds/desktop-needs.ts";
import { type Files, temporaryFolder, writeFiles } from "./folders.ts";
import { needs } from "./needs.ts";

export const hasBubblewrap = spawnSync("bwrap", ["--unshare-all", "--ro-bind", "/", "/", "true"]).status === 0;

const { PATH, HOME, DOCKER_HOST, PROOFLOOP_TEST_IMAGE } = process.env;

/** Tests must never pull an image, so they use Docker only when it holds one that is named, as by `.ci/docker.sh`. */
export const hasDocker =
  !!PROOFLOOP_TEST_IMAGE && spawnSync("docker", ["image", "inspect", PROOFLOOP_TEST_IMAGE]).status === 0;

/** Desktops are tried under bubblewrap, or in the Docker image that this names. */
const { PROOFLOOP_TEST_DESKTOP_IMAGE: desktopImage } = process.env;
export const DESKTOP_PARTS = "bubblewrap, TigerVNC, Openbox, xterm, Chromium, Tesseract and nano";
export const hasDesktopParts =
  Boolean(desktopImage) ||
  (hasBubblewrap && missingOnHost() === null && ["tesseract", "nano"].every((name) => existsSync(`/usr/bin/${name}`)));
export const DESKTOP_SANDBOX = desktopImage
  ? ({ PROOFLOOP_SANDBOX: "docker", PROOFLOOP_SANDBOX_IMAGE: desktopImage, DOCKER_HOST } as const)
  : ({ PROOFLOOP_SANDBOX: "bubblewrap" } as const);

export function testSandboxes(kind: SandboxKind = "none", options: Partial<SandboxOptions> = {}): Sandboxes {
  return createSandboxes({
    instance: `test-${randomUUID().slice(0, 8)}`,
    choice: kind,
    allowNone: async () => false,
    image: PROOFLOOP_TEST_IMAGE ?? null,
    hosts: [],
    limits: DEFAULT_SANDBOX_LIMITS,
    // A proxy in the machine's npm settings would take the tests' requests off this machine.
    env: { PATH, HOME, DOCKER_HOST, NO_PROXY: "*" },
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

/** Declares the same tests for each kind, and skips those of a kind that the machine lacks. */
export function describeKinds(kinds: readonly SandboxKind[], declare: (kind: SandboxKind) => void): void {
  const present = { none: true, bubblewrap: hasBubblewrap, docker: hasDocker };
  describe.each(kinds)("%s", (kind) => {
    beforeEach((context) => needs(context, kind, present[kind]));
    declare(kind);
  });
}

export function runLine(sandbox: Sandbox, line: string, options: Partial<Command> = {}): Promise<CommandResult> {
  return sandbox.run({ line, timeoutMs: 60_000, signal: new AbortController().signal, ...options });
}

function commandLines(): string[] {
  if (!existsSync("/proc/self")) return spawnSync("ps", ["-axo", "command="]).stdout.toString().split("\n");
  return readdirSync("/proc").flatMap((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ").trim();
    } catch {
      return [];
    }
  });
}

/** A long `sleep` that no other test runs, and how many of it are alive, as seen from outside any sandbox. */
export function uniqueSleep(): { sleep: string; alive(): number } {
  const sleep = `sleep 300.${randomInt(1e9)}`;
  return { sleep, alive: () => commandLines().filter((line) => line === sleep).length };
}
