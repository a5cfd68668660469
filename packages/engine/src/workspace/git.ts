import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { Readable } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { redactText } from "../keys/redaction.ts";
import { isProblem, messageOf, Problem, type ProblemCode } from "../protocol/index.ts";

interface GitOptions {
  input?: string | Buffer | AsyncIterable<string | Buffer>;
  env?: Record<string, string>;
  signal?: AbortSignal;
  /** Blanked from git's words, which include whatever a remote has said. */
  secrets?: string[];
}

/** Git in one folder. A failure rejects with git's own words. */
export interface Git {
  bytes(args: string[], options?: GitOptions): Promise<Buffer>;
  text(args: string[], options?: GitOptions): Promise<string>;
  start(args: string[], env?: GitOptions["env"]): ChildProcessWithoutNullStreams;
}
export type GitIn = (folder: string, env?: Record<string, string>) => Git;

/** Only commands that reach a user's repository or a remote need the machine's own git settings. */
export const NO_USER_SETTINGS = { HOME: "/dev/null", GIT_CONFIG_NOSYSTEM: "1", GIT_ATTR_NOSYSTEM: "1" };

const TIMEOUT_MINUTES = 20;
const MAX_MESSAGE_CHARACTERS = 2000;
const INHERITED =
  /^(PATH|HOME|SSH_AUTH_SOCK|(https?|all|no)_proxy|SSL_CERT_(FILE|DIR)|CURL_CA_BUNDLE|GIT_SSL_CA(INFO|PATH))$/i;
const FIXED = {
  LC_ALL: "C",
  GIT_TERMINAL_PROMPT: "0",
  GIT_OPTIONAL_LOCKS: "0",
  GIT_NO_REPLACE_OBJECTS: "1",
  GIT_NO_LAZY_FETCH: "1",
  GIT_ALLOW_PROTOCOL: "file:git:http:https:ssh",
};
const SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.splitIndex=false",
  "gc.auto=0",
  "maintenance.auto=false",
  "fetch.writeCommitGraph=false",
].flatMap((setting) => ["-c", setting]);

/** Settings in the form that git reads from its environment, where no other user of the machine sees them. */
export function settingsEnv(settings: [key: string, value: string][]): Record<string, string> {
  const variables = settings.flatMap(([key, value], place) => [
    [`GIT_CONFIG_KEY_${place}`, key],
    [`GIT_CONFIG_VALUE_${place}`, value],
  ]);
  return { GIT_CONFIG_COUNT: String(settings.length), ...Object.fromEntries(variables) };
}

/** The machine's git settings, credential helpers and SSH agent are its owner's alone. */
export function createGit(outer: NodeJS.ProcessEnv, { isOwner }: { isOwner: boolean }): GitIn {
  const machine = Object.fromEntries(Object.entries(outer).filter(([name]) => INHERITED.test(name)));
  const inherited = isOwner ? machine : { ...machine, ...NO_USER_SETTINGS, SSH_AUTH_SOCK: undefined };
  return (folder, folderEnv) => {
    // In a session of its own, ssh has no terminal to ask on, and git's helpers can be ended with it.
    const start = (args: string[], env?: GitOptions["env"]): ChildProcessWithoutNullStreams =>
      spawn("git", ["-C", folder, ...SETTINGS, ...args], {
        env: { ...inherited, ...FIXED, ...folderEnv, ...env } as NodeJS.ProcessEnv,
        detached: true,
      });
    const bytes: Git["bytes"] = async (args, options = {}) => {
      options.signal?.throwIfAborted();
      return outputOf(start(args, options.env), options);
    };
    return { start, bytes, text: async (args, options) => (await bytes(args, options)).toString().trimEnd() };
  };
}

async function outputOf(
  child: ChildProcessWithoutNullStreams,
  { input, signal, secrets = [] }: GitOptions,
): Promise<Buffer> {
  let stoppedBy: unknown;
  const stop = (reason: unknown): void => {
    stoppedBy ??= reason;
    try {
      if (child.pid) process.kill(-child.pid, "SIGTERM");
    } catch {
      // It has just ended by itself.
    }
  };
  const abort = (): void => stop(signal?.reason);
  const timer = setTimeout(stop, TIMEOUT_MINUTES * 60_000, new Error(`Git took over ${TIMEOUT_MINUTES} minutes.`));
  signal?.addEventListener("abort", abort);
  try {
    const exit = new Promise<number | null>((resolve, reject) => {
      child.on("close", resolve).on("error", (error) => reject(cannotStart(error)));
    });
    const fed = pipeline(Readable.from(input ?? []), child.stdin).catch((error: NodeJS.ErrnoException) => {
      // When git stops reading, its own message says why.
      if (error.code !== "EPIPE" && error.code !== "ERR_STREAM_PREMATURE_CLOSE") stop(error);
    });
    const [code, output, errors] = await Promise.all([exit, buffer(child.stdout), text(child.stderr), fed]);
    if (stoppedBy) throw stoppedBy;
    if (code === 0) return output;
    throw new Error(
      redactText(errors, secrets).trim().slice(-MAX_MESSAGE_CHARACTERS) || `Git ended with code ${code}.`,
    );
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}

function cannotStart(error: Error): Problem {
  return new Problem("repository_error", `Git could not be started (${error.message}). Install it and put it on PATH.`);
}

/** For `catch`: words a failure of git for a person, and lets a cancellation or an earlier Problem through. */
export function explain(code: ProblemCode, advice: string, signal?: AbortSignal): (error: unknown) => never {
  return (error) => {
    signal?.throwIfAborted();
    if (isProblem(error)) throw new Problem(code, error.message);
    throw new Problem(code, `${advice}\n${messageOf(error).replace(/(\w+:\/\/)[^/\s]*@/g, "$1")}`);
  };
}
