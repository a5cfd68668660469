import { readFile, stat } from "node:fs/promises";
import { firstOf, messageOf, Problem, Text } from "@proofloop/engine/protocol";
import { z } from "zod";

const MAX_FILE_MB = 500;
const MAX_FAULTS_SHOWN = 20;

const text = z.string({ error: ({ input }) => (input === undefined ? "is missing" : "must be text") });

/** Parsing drops every other field, so the gold patch, its tests and the hints go no further than here. */
const Row = z.object(
  {
    instance_id: text
      .trim()
      .regex(/^\w[\w.-]{0,199}$/, "must be up to 200 letters, digits, dots, dashes and underscores"),
    repo: text.trim().regex(/^\w[\w.-]*\/(?!\.+$)[\w.-]+$/, "must be owner/name. Say where that lies with --from"),
    base_commit: text
      .trim()
      .toLowerCase()
      .regex(/^[0-9a-f]{40}$/, "must be a commit's whole id, of 40 characters"),
    problem_statement: text.pipe(Text),
  },
  { error: "must be one object with instance_id, repo, base_commit and problem_statement" },
);

export type Instance = z.infer<typeof Row> & { line: number };

async function readText(file: string): Promise<string> {
  try {
    if ((await stat(file)).size > MAX_FILE_MB * 1e6) throw new Error(`it is over ${MAX_FILE_MB} MB`);
    return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(file));
  } catch (error) {
    throw new Problem("invalid_input", `${file} can't be read (${messageOf(error)}). Name a JSONL file in UTF-8.`);
  }
}

/** Gives the instance, or what is wrong with the row. */
function parseRow(row: string): z.infer<typeof Row> | string {
  try {
    const { data, error } = Row.safeParse(JSON.parse(row));
    return data ?? error.issues.map(({ path, message }) => `${path.join(".") || "It"} ${message}.`).join(" ");
  } catch {
    return "This is not valid JSON. Write one whole object a line, with no comment or last comma.";
  }
}

/** Throws `invalid_input` with the line of each fault. */
export async function readInstances(file: string): Promise<Instance[]> {
  const instances = new Map<string, Instance>();
  const faults: string[] = [];
  for (const [place, row] of (await readText(file)).split(/\r\n?|\n/).entries()) {
    if (row.trim() === "") continue;
    const [line, parsed] = [place + 1, parseRow(row.trim())];
    if (typeof parsed === "string") {
      faults.push(`${file}, line ${line}: ${parsed}`);
      continue;
    }
    // Each id names a folder, and some file systems ignore letter case.
    const key = parsed.instance_id.toLowerCase();
    const twin = instances.get(key);
    if (twin) faults.push(`${file}, line ${line}: instance_id is that of line ${twin.line}. Remove one of them.`);
    else instances.set(key, { ...parsed, line });
  }
  if (faults.length > 0) {
    throw new Problem("invalid_input", ["No task was started.", ...firstOf(faults, MAX_FAULTS_SHOWN)].join("\n"));
  }
  if (instances.size === 0) throw new Problem("invalid_input", `${file} holds no task. Write one a line.`);
  return [...instances.values()];
}
