import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { assetPath } from "@proofloop/engine/assets";
import { temporaryFolder } from "@proofloop/engine/testing/folders.ts";
import { onTestFinished } from "vitest";
import type { Variables } from "./product.ts";

interface Ended {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** `proofloop ARGS` in an empty folder, with nothing of this machine's environment but PATH. */
export function startCommand(
  args: string[],
  variables: Variables,
): { child: ChildProcess; stderr(): string; ended: Promise<Ended> } {
  const cwd = temporaryFolder();
  const env = { PATH: process.env.PATH, HOME: cwd, ...variables };
  const child = spawn(process.execPath, [assetPath("dist", "cli.js"), ...args], { cwd, env });
  onTestFinished(() => void child.kill());
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (piece) => {
      printed[name] += piece;
    });
  }
  return { child, stderr: () => printed.stderr, ended: once(child, "close").then(([code]) => ({ code, ...printed })) };
}

export function runCommand(args: string[], variables: Variables): Promise<Ended> {
  return startCommand(args, variables).ended;
}
