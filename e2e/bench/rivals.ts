import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { writeFiles } from "@proofloop/engine/testing/folders.ts";
import { KEY } from "../support/agents.ts";
import { type Contender, TASK } from "./contenders.ts";

const MODEL = "claude-sonnet-5-6";
/** As Proofloop knows the model, so that nobody shortens the conversation. */
const WINDOW = 1_000_000;

interface Rival {
  program: string;
  args: string[];
  /** Its settings, by their paths in its HOME. */
  files: Record<string, object>;
  env: Record<string, string>;
}

/** A run of its program for each task, with a HOME of its own and nothing of this machine's environment but PATH. */
function contenderOf({ program, args, files, env }: Rival): Contender {
  const home = mkdtempSync(join(tmpdir(), "proofloop-rival-"));
  writeFiles(home, Object.fromEntries(Object.entries(files).map(([path, value]) => [path, JSON.stringify(value)])));
  return {
    async work(cwd) {
      const options = { cwd, env: { PATH: process.env.PATH, HOME: home, PWD: cwd, ...env }, maxBuffer: 2 ** 28 };
      const running = promisify(execFile)(program, [...args, TASK], options);
      // Both add their input to the task, and wait for its end.
      running.child.stdin?.end();
      await running;
    },
    stop: async () => rmSync(home, { recursive: true, force: true }),
  };
}

export function pi(programs: string, modelUrl: string): Contender {
  const models = [{ id: MODEL, contextWindow: WINDOW }];
  const standin = { baseUrl: modelUrl, api: "anthropic-messages", apiKey: KEY, models };
  return contenderOf({
    program: join(programs, "pi"),
    args: ["--offline", "--provider", "standin", "--model", MODEL, "--print"],
    files: { ".pi/agent/models.json": { providers: { standin } } },
    env: {},
  });
}

/** With its snapshots on, as they are by default, since they do the job of Proofloop's checkpoints. */
export function opencode(programs: string, modelUrl: string): Contender {
  const standin = {
    npm: "@ai-sdk/anthropic",
    options: { baseURL: `${modelUrl}/v1`, apiKey: KEY },
    models: { [MODEL]: { limit: { context: WINDOW, output: 8000 } } },
  };
  const config = { provider: { standin }, enabled_providers: ["standin"], agent: { title: { disable: true } } };
  return contenderOf({
    program: join(programs, "opencode"),
    args: ["run", "--model", `standin/${MODEL}`],
    files: { ".config/opencode/opencode.json": config },
    env: { OPENCODE_DISABLE_AUTOUPDATE: "1", OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_PURE: "1" },
  });
}
