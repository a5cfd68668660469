import { readFile, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { nearestNames } from "@proofloop/engine";
import {
  BatchRequest,
  BatchTaskRequest,
  firstOf,
  type Issue,
  MAX_BATCH_BYTES,
  MAX_BATCH_TASKS,
  messageOf,
  Problem,
} from "@proofloop/engine/protocol";
import { z } from "zod";
import { placeRepository } from "../repository.ts";
import { type FieldPath, parseSource } from "./formats.ts";

const MAX_FAULTS_SHOWN = 20;

// The server ignores fields that it doesn't know. In a file that a person typed, they are mistakes.
const StrictBatch = BatchRequest.extend({ tasks: z.array(BatchTaskRequest.strict()) }).strict();

interface Fault {
  path: FieldPath;
  message: string;
}

export interface BatchFile {
  request: BatchRequest;
  /** Words the server's objections by the file's lines. */
  explain(issues: Issue[]): Problem;
}

async function readText(file: string): Promise<string> {
  let bytes: Buffer;
  try {
    if ((await stat(file)).size > MAX_BATCH_BYTES) throw new Error("it is over 16 MiB");
    bytes = await readFile(file);
  } catch (error) {
    throw new Problem("invalid_input", `${file} can't be read (${messageOf(error)}). Name a JSONL or YAML file.`);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Problem("invalid_input", `${file} is not UTF-8 text. Save it as UTF-8.`);
  }
}

function faultsOf(issue: z.core.$ZodIssue): Fault[] {
  const { path } = issue;
  if (issue.code === "unrecognized_keys") {
    const fields = Object.keys((path.length === 0 ? BatchRequest : BatchTaskRequest).shape);
    return issue.keys.map((key) => {
      const [nearest] = nearestNames(key, fields);
      const fix = nearest ? `Did you mean ${nearest}?` : `The fields are ${fields.join(", ")}.`;
      return { path: [...path, key], message: `There is no such field. ${fix}` };
    });
  }
  if (issue.code !== "invalid_type") return [issue];
  if (issue.expected === "object" || (path.length === 1 && path[0] === "tasks")) {
    return [{ path, message: 'Give a list of tasks, each with its fields, as in {"task": "Fix the parser"}.' }];
  }
  if (issue.input === undefined) return [{ path, message: "It is missing. Add it." }];
  const fixes: Record<string, string> = {
    string: "It must be text. Put it in quotes.",
    number: "It must be a number, in plain digits with no quotes.",
    boolean: "It must be true or false, with no quotes.",
    array: 'It must be a list, as in ["one", "two"].',
  };
  return [{ path, message: fixes[issue.expected] ?? issue.message }];
}

/** `repo` is for the tasks that name none. Throws `invalid_input` with the line of each fault. */
export async function readBatchFile(file: string, repo: string | undefined): Promise<BatchFile> {
  const { body, lineOf } = parseSource(await readText(file), file);

  function refuse(faults: Fault[]): Problem {
    const lines = faults
      .map(({ path, message }) => {
        const field = path.slice(path[0] === "tasks" && path.length > 1 ? 2 : 0).join(".");
        return { line: lineOf(path), text: field ? `${field}: ${message}` : message };
      })
      .sort((a, b) => a.line - b.line)
      .map(({ line, text }) => `${file}, line ${line}: ${text}`);
    const all = ["No task was started.", ...firstOf(lines, MAX_FAULTS_SHOWN)];
    return new Problem("invalid_input", all.join("\n"));
  }

  const checked = StrictBatch.safeParse(body, { reportInput: true });
  if (!checked.success) throw refuse(checked.error.issues.flatMap(faultsOf));
  const { length } = checked.data.tasks;
  if (length === 0 || length > MAX_BATCH_TASKS) {
    throw new Problem("invalid_input", `${file} holds ${length} tasks. Give it from 1 to ${MAX_BATCH_TASKS}.`);
  }

  const usual = repo === undefined ? undefined : placeRepository(repo);
  const tasks = checked.data.tasks.map((task) => {
    if (task.repo !== undefined) return { ...task, repo: placeRepository(task.repo, dirname(file)) };
    return task.after === undefined ? { ...task, repo: usual } : task;
  });
  return {
    request: { ...checked.data, tasks },
    explain: (issues) => refuse(issues.map(({ path, message }) => ({ path: path.split("."), message }))),
  };
}
