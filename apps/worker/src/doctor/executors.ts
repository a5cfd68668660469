import { quoted, type Sandbox } from "@proofloop/engine";
import type { Config } from "../config.ts";
import { type Finding, findingsOf } from "./finding.ts";

const VERSION_MS = 60_000;
const SAID_CHARACTERS = 300;

const { ok, warn } = findingsOf("executors");

export function checkExecutors({ executors }: Config): Finding[] {
  return [...executors.values()].flatMap(({ fault }) => (fault ? warn(fault) : []));
}

/** Starts each program that is installed, which shows that a sandbox has all that it needs. */
export function tryExecutors({ executors }: Config, sandbox: Sandbox, signal: AbortSignal): Promise<Finding[]> {
  const installed = [...executors.values()].filter(({ fault }) => !fault);
  const trials = installed.map(async ({ name, command }) => {
    const { exitCode, head } = await sandbox.run({
      line: `${quoted(command)} --version`,
      timeoutMs: VERSION_MS,
      signal,
    });
    const said = head.trim().slice(0, SAID_CHARACTERS);
    if (exitCode === 0) return ok(`${name} starts in the sandbox. ${said}`.trim());
    const fix = "List what else it needs of this machine under its `mounts` in PROOFLOOP_EXECUTORS.";
    return warn(`${name} did not answer to --version in the sandbox (${said}). ${fix}`);
  });
  return Promise.all(trials);
}
