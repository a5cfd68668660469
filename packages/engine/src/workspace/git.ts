import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { redactText } from "../keys/redaction.ts";
import { isProblem, messageOf, Problem, type ProblemCode } from "../protocol/index.ts";
import { launch } from "../support/launcher/index.ts";
import type { Launch } from "../support/launcher/messages.ts";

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
    const commandOf = (args: string[], env?: GitOptions["env"]): Launch => ({
      program: "git",
      args: ["-C", folder, ...SETTINGS, ...args],
      env: { ...inherited, ...FIXED, ...folderEnv, ...env },
    });
    const bytes: Git["bytes"] = (args, options = {}) => outputOf(commandOf(args, options.env), options);
    return {
      bytes,
      text: async (args, options) => (await bytes(args, options)).toString().trimEnd(),
      start(words, ownEnv) {
        const { program, args, env } = commandOf(words, ownEnv);
        return spawn(program, args, { env: env as NodeJS.ProcessEnv, detached: true });
      },
    };
  };
}

async function outputOf(command: Launch, { input, signal, secrets = [] }: GitOptions): Promise<Buffer> {
  signal?.throwIfAborted();
  const stopper = new AbortController();
  const abort = (): void => stopper.abort(signal?.reason);
  const timer = setTimeout(
    () => stopper.abort(new Error(`Git took over ${TIMEOUT_MINUTES} minutes.`)),
    TIMEOUT_MINUTES * 60_000,
  );
  signal?.addEventListener("abort", abort);
  try {
    const outcome = await launch({ ...command, input, signal: stopper.signal });
    if ("failure" in outcome) throw cannotStart(outcome.failure);
    const { code, output, errors } = outcome;
    if (code === 0) return output;
    throw new Error(
      redactText(errors, secrets).trim().slice(-MAX_MESSAGE_CHARACTERS) || `Git ended with code ${code}.`,
    );
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}

function cannotStart(cause: string): Problem {
  return new Problem("repository_error", `Git could not be started (${cause}). Install it and put it on PATH.`);
}

/** Git quotes URLs as its settings have rewritten them, which may be with a password. */
export function withoutLogins(gitSaid: string): string {
  return gitSaid.replace(/(\w+:\/\/)[^/\s]*@/g, "$1");
}

/** For `catch`: words a failure of git for a person, and lets a cancellation or an earlier Problem through. */
export function explain(code: ProblemCode, advice: string, signal?: AbortSignal): (error: unknown) => never {
  return (error) => {
    signal?.throwIfAborted();
    if (isProblem(error)) throw new Problem(code, error.message);
    throw new Problem(code, `${advice}\n${withoutLogins(messageOf(error))}`);
  };
}
