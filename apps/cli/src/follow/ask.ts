import { once } from "node:events";
import { createInterface } from "node:readline";
import { setImmediate as nextTurn } from "node:timers/promises";
import { isProblem, type OpenWait, Task } from "@proofloop/engine/protocol";
import type { ApiClient } from "../api-client.ts";
import { readPatch, readTask } from "../runs/read.ts";
import { describeWait } from "../runs/task-report.ts";
import { printable } from "../terminal.ts";
import { taskEvents } from "./events.ts";

const PROMPTS: Partial<Record<OpenWait["kind"], string>> = {
  plan: "Go ahead? Type y, n, or what to change: ",
  command: "Run it? Type y, n, or what to do instead: ",
  review: "Deliver it? Type y, n, d for the diff, or what to change: ",
  question: "Your answer: ",
};

export function hasPerson(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY && process.stderr.isTTY;
}

/** Gives nothing at Ctrl-D. */
export async function readLine(prompt: string, signal: AbortSignal): Promise<string | undefined> {
  const lines = createInterface({ input: process.stdin, output: process.stderr, prompt: "" });
  // While a line is edited, the terminal sends Ctrl-C as a key.
  lines.on("SIGINT", () => process.kill(process.pid, "SIGINT"));
  async function ask(): Promise<string[]> {
    // What was typed ahead must not approve what nobody has seen. It is read between two turns, and dropped.
    await nextTurn();
    await nextTurn();
    lines.write(null, { ctrl: true, name: "u" });
    lines.setPrompt(prompt);
    lines.prompt();
    return once(lines, "line", { signal });
  }
  let line: string | undefined;
  try {
    [line] = await Promise.race([once(lines, "close"), ask()]);
    return line;
  } finally {
    lines.close();
    if (line === undefined) console.error();
  }
}

function answerOf({ kind }: OpenWait, text: string): [verb: string, body: object] {
  if (kind !== "question" && /^y(es)?$/i.test(text)) return ["approve", {}];
  if (kind !== "question" && /^no?$/i.test(text)) return ["reject", {}];
  return ["message", { text }];
}

/** Resolves once the task no longer waits for this, as when it was answered in the IDE. */
async function movedOn(client: ApiClient, task: Task, from: { after: number; signal: AbortSignal }): Promise<void> {
  for await (const { type } of taskEvents(client, task.id, { ...from, until: "ended" })) {
    if (type !== "terminal" && (await readTask(client, task.id)).waiting?.id !== task.waiting?.id) return;
  }
}

/** Asks at the terminal for what a task waits for. False if it still waits: for a key, or because the person left. */
export async function askPerson(
  client: ApiClient,
  task: Task,
  { after, signal }: { after: number; signal: AbortSignal },
): Promise<boolean> {
  const { waiting } = task;
  const prompt = waiting && PROMPTS[waiting.kind];
  if (!prompt || task.skill) return false;
  console.error(["", ...describeWait(task), ""].join("\n"));

  const over = new AbortController();
  const asking = AbortSignal.any([signal, over.signal]);
  const end = (): void => over.abort();
  // If the engine is lost meanwhile, following the task again reports it.
  movedOn(client, task, { after, signal: asking }).then(end, end);
  try {
    for (;;) {
      const text = (await readLine(prompt, asking))?.trim();
      if (text === undefined) return false;
      if (waiting.kind === "review" && /^d(iff)?$/i.test(text)) {
        console.error(printable(String(await readPatch(client, task))));
      } else if (text !== "") {
        const [verb, body] = answerOf(waiting, text);
        await client.json(Task, `/agent/task/${task.id}/${verb}`, { body: { ...body, waitingId: waiting.id } });
        return true;
      }
    }
  } catch (error) {
    signal.throwIfAborted();
    if (isProblem(error) && error.code !== "unavailable") console.error(printable(error.message));
    else if (!over.signal.aborted) throw error;
    return true;
  } finally {
    end();
  }
}
