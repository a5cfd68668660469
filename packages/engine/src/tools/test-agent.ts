import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { loadNotes } from "../context/notes.ts";
import type { ToolContext, ToolOutcome } from "../ports/tools.ts";
import { SubmitTool, type ToolResult, toolInputs, WorkTool } from "../protocol/index.ts";
import type { Files } from "../testing/folders.ts";
import { openTestSandbox } from "../testing/sandboxes.ts";

import { guard } from "./guard.ts";
import { runTool } from "./index.ts";

const note = loadNotes();

interface TestAgent {
  context: ToolContext;
  /** The workspace on the host. */
  work: string;
  /** What the context was asked to do, in order. */
  steps: string[];
  outcome(name: string, input: unknown, changes?: Partial<ToolContext>): Promise<ToolOutcome>;
  call(name: string, input: unknown, changes?: Partial<ToolContext>): Promise<ToolResult>;
  /** A file with one character for each byte. */
  bytesOf(path: string): string;
}

/** Calls tools on a real sandbox, behind the guard, and remembers what it saw as the engine does. A string input is sent as it is. */
export async function testAgent(files: Files = {}): Promise<TestAgent> {
  const sandbox = await openTestSandbox(files);
  const work = join(sandbox.folder, "work");
  const seen = new Map<string, string>();
  const steps: string[] = [];
  const context: ToolContext = {
    offered: [...WorkTool.options, ...SubmitTool.options],
    sandbox: async () => sandbox,
    beforeCommand: async () => void steps.push("before"),
    async watch(line) {
      steps.push(`watch ${line}`);
      return {
        output: (piece) => void steps.push(`output ${piece}`),
        end: async (code) => void steps.push(`end ${code}`),
      };
    },
    isDenied: (path) => /(^|\/)(\.env$|secrets\/)/.test(path),
    lastSeen: (path) => seen.get(path),
    limits: { fileBytes: 10_000_000, changeBytes: 500_000_000 },
    changeBytesWithout: () => 0,
    baseBranch: "main",
    onGuard: "ask",
    answer: null,
    useSkill: () => Promise.reject(new Error("These tests have no skills.")),
    isSwarm: false,
    useUnitTool() {
      throw new Error("These tests have no swarm.");
    },
    keeperOf: () => null,
    faultsOf: async () => [],
    unmetBy: async () => [],
    web: { search: null, read: () => Promise.reject(new Error("These tests have no web.")) },
    delegate: () => Promise.reject(new Error("These tests have no model.")),
    submitSections: () => Promise.reject(new Error("These tests build no skill.")),
    useDesktop: () => Promise.reject(new Error("These tests have no desktop.")),
    keep: async () => "",
    resultCharacters: Number.POSITIVE_INFINITY,
    note,
    signal: new AbortController().signal,
  };
  const outcome: TestAgent["outcome"] = async (name, input, changes) => {
    const changed = { ...context, ...changes };
    const { data } = toolInputs.bash.safeParse(name === "bash" && changed.offered.includes(name) ? input : null);
    const instead = data && (await guard(data.command, changed));
    return instead ?? runTool({ name, arguments: typeof input === "string" ? input : JSON.stringify(input) }, changed);
  };
  const call: TestAgent["call"] = async (name, input, changes) => {
    const ended = await outcome(name, input, changes);
    if (!("result" in ended)) throw new Error(`${name} gave no result: ${JSON.stringify(ended)}`);
    if (ended.result.seen) seen.set(ended.result.seen.path, ended.result.seen.blob);
    return ended.result;
  };
  return { context, work, steps, outcome, call, bytesOf: (path) => readFileSync(join(work, path), "latin1") };
}

/** Matches an error result that says all of these things. */
export function errorWith(...phrases: string[]): { isError: true; text: unknown } {
  return {
    isError: true,
    text: expect.toSatisfy((text: string) => phrases.every((each) => text.includes(each)), phrases.join(" + ")),
  };
}
