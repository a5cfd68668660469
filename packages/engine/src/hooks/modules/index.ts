import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { HookPoint, type HookTerms, messageOf, Problem } from "../../protocol/index.ts";
import { MOST_ANSWER_BYTES } from "../answer.ts";
import type { Hook } from "../hook.ts";
import { MOST_HOOKS } from "../terms.ts";
import { Host } from "./host.ts";

const LOAD_SECONDS = 20;
/** Other files, those that start with `_` or a dot, and folders are for the modules' own use. */
const MODULE = /^[^._].*\.[cm]?[jt]s$/i;

/** The operator's hooks, from `hooks/` in the data folder. Each lease reads them anew, so an edit needs no restart. */
export class Modules {
  private readonly folder: string;
  private readonly host: Host;
  private readonly hooks: Hook[] = [];
  private fault: Problem | null = null;

  constructor(home: string) {
    this.folder = join(home, "hooks");
    this.host = new Host(this.folder);
  }

  /** Gives the points that have hooks. A broken module could be meant for any. */
  async load(signal: AbortSignal): Promise<HookPoint[]> {
    if (!existsSync(this.folder)) return [];
    let name = "";
    try {
      for (name of (await readdir(this.folder)).filter((entry) => MODULE.test(entry)).sort())
        await this.loadFile(join(this.folder, name), signal);
      return this.hooks.map(({ on }) => on);
    } catch (error) {
      signal.throwIfAborted();
      this.fault = new Problem(
        "hook_error",
        `hooks/${name} in the server's data folder can't be loaded: ${messageOf(error)}\nHave the operator put it right or remove it, then resume the task.`,
      );
      return HookPoint.options;
    }
  }

  /** Throws `hook_error` while a module is broken: it may be the one that keeps agents from doing harm. */
  hooksOn(point: HookPoint): Hook[] {
    if (this.fault && point !== "task:error") throw this.fault;
    return this.hooks.filter(({ on }) => on === point);
  }

  close(): void {
    this.host.close();
  }

  private async loadFile(file: string, signal: AbortSignal): Promise<void> {
    if (!file.endsWith("js")) throw new Error("Only JavaScript is loaded. Save it as a .mjs file.");
    const late = AbortSignal.timeout(LOAD_SECONDS * 1000);
    const reply = await this.host.ask({ file }, AbortSignal.any([signal, late])).catch((error: unknown) => {
      throw late.aborted ? new Error(`Importing it took more than ${LOAD_SECONDS} s.`) : error;
    });
    if ("failure" in reply) throw new Error(reply.failure);
    if ("hooks" in reply) this.hooks.push(...reply.hooks.map((terms, place) => this.hookOf(terms, file, place)));
    if (this.hooks.length > MOST_HOOKS) throw new Error(`With it there are more than ${MOST_HOOKS} hooks.`);
  }

  private hookOf(terms: HookTerms, file: string, place: number): Hook {
    return {
      ...terms,
      source: "operator",
      run: async (call, signal) => {
        const reply = await this.host.ask({ file, run: place, call }, signal);
        if (!("json" in reply)) throw new Error("failure" in reply ? reply.failure : "It gave no answer.");
        if (Buffer.byteLength(reply.json) > MOST_ANSWER_BYTES)
          throw new Error(`Its answer is over ${MOST_ANSWER_BYTES} bytes.`);
        return { answer: JSON.parse(reply.json) };
      },
    };
  }
}
