import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { assetPath } from "@proofloop/engine/assets";
import { type Client, createClient } from "./client.ts";

export const TOKEN = "made-up-owner-token";

export type Variables = Record<string, string | undefined>;

export interface Product extends Client {
  url: string;
  /** The link that signs a browser in. */
  loginUrl: string;
  /** The data folder. */
  home: string;
  pid(): number;
  /** All that the server has printed, over all its lives. */
  output(): string;
  /** Gives the exit code. */
  kill(signal: NodeJS.Signals): Promise<number | null>;
  /** Starts again on the same port and data folder. */
  revive(changes?: Variables): Promise<void>;
  /** Stops the server and removes its folders. */
  stop(): Promise<void>;
}

/** Optimising code is over half the cost of a start, and only a benchmark runs long enough to gain by it. */
export const NODE_FLAGS = process.env.VITEST
  ? ["--liftoff-only", "--wasm-lazy-validation", "--no-opt", "--single-threaded-gc", "--min-semi-space-size=16"]
  : [];

/** A long-running command with nothing of this machine's environment but PATH. */
export function spawnServer(variables: Variables, command: "serve" | "worker" = "serve"): ChildProcess {
  return spawn(process.execPath, [...NODE_FLAGS, assetPath("dist", "cli.js"), command], {
    env: { PATH: process.env.PATH, ...variables },
    stdio: ["ignore", "pipe", "pipe"],
  });
}

/** The built product on a free port, with a temporary HOME. Its sandbox is `none` unless `variables` say otherwise. */
export async function startProduct(variables: Variables = {}): Promise<Product> {
  const userHome = realpathSync(mkdtempSync(join(tmpdir(), "proofloop-home-")));
  const home = join(userHome, ".proofloop");
  let env: Variables = { HOME: userHome, PORT: "0", PROOFLOOP_TOKEN: TOKEN, PROOFLOOP_SANDBOX: "none", ...variables };
  let output = "";
  let server: ChildProcess;

  function launch(): Promise<string> {
    const from = output.length;
    server = spawnServer(env);
    return new Promise((resolve, reject) => {
      server.once("close", () => reject(new Error(`The server ended:\n${output.slice(from)}`)));
      for (const stream of [server.stdout, server.stderr]) {
        stream?.on("data", (piece) => {
          output += piece;
          const url = /(http:\S+)\/login#token=/.exec(output.slice(from))?.[1];
          if (url) resolve(url);
        });
      }
    });
  }

  async function kill(signal: NodeJS.Signals): Promise<number | null> {
    if (server.kill(signal)) await once(server, "exit");
    return server.exitCode;
  }

  const url = await launch();
  return {
    ...createClient(url, TOKEN),
    url,
    loginUrl: `${url}/login#token=${TOKEN}`,
    home,
    pid: () => Number(server.pid),
    output: () => output,
    kill,
    async revive(changes) {
      env = { ...env, PORT: new URL(url).port, ...changes };
      await launch();
    },
    async stop() {
      await kill("SIGTERM");
      rmSync(userHome, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
