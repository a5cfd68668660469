import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { stripVTControlCharacters } from "node:util";
import { spawn as spawnOnTerminal } from "@lydell/node-pty";
import { assetPath } from "@proofloop/engine/assets";
import { temporaryFolder } from "@proofloop/engine/testing/folders.ts";
import { expect, onTestFinished } from "vitest";
import { NODE_FLAGS, type Variables } from "./product.ts";

interface Ended {
  code: number | null;
  stdout: string;
  stderr: string;
}

interface Where {
  /** Default: an empty folder. */
  cwd?: string;
  /** The file that Node runs. Default: this clone's command. */
  program?: string;
}

/** Nothing of this machine's environment is passed on but PATH, and no server is looked for on the usual port. */
function launchOf(
  args: string[],
  variables: Variables,
  { cwd, program = assetPath("dist", "cli.js") }: Where,
): [program: string, args: string[], options: { cwd: string; env: Variables }] {
  const home = temporaryFolder();
  const env = { PATH: process.env.PATH, HOME: home, PORT: "0", ...variables };
  return [process.execPath, [...NODE_FLAGS, program, ...args], { cwd: cwd ?? home, env }];
}

/** `proofloop ARGS`, writing into pipes. */
export function startCommand(
  args: string[],
  variables: Variables,
  where: Where = {},
): { child: ChildProcess; stdout(): string; stderr(): string; ended: Promise<Ended> } {
  const child = spawn(...launchOf(args, variables, where));
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (piece) => {
      printed[name] += piece;
    });
  }
  const ended = once(child, "close").then(([code]) => ({ code, ...printed }));
  onTestFinished(async () => void (child.kill() && (await ended)));
  return { child, stdout: () => printed.stdout, stderr: () => printed.stderr, ended };
}

export function runCommand(args: string[], variables: Variables, where?: Where): Promise<Ended> {
  return startCommand(args, variables, where).ended;
}

/** The same on a terminal. `answer` waits for a text that is new since the last answer, and then types. */
export function startOnTerminal(
  args: string[],
  variables: Variables,
  where: Where = {},
): { written(): string; answer(prompt: string, keys: string): Promise<void>; ended: Promise<number> } {
  const terminal = spawnOnTerminal(...launchOf(args, variables, where));
  onTestFinished(() => terminal.kill());
  let [written, answered] = ["", 0];
  terminal.onData((piece) => {
    written += piece;
  });
  return {
    written: () => written,
    async answer(prompt, keys) {
      await expect.poll(() => stripVTControlCharacters(written.slice(answered))).toContain(prompt);
      answered = written.length;
      terminal.write(keys);
    },
    ended: new Promise((resolve) => terminal.onExit(({ exitCode }) => resolve(exitCode))),
  };
}
