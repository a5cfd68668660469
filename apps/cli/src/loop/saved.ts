import {
  describeIssues,
  issuesOf,
  LOOP_STATE_VERSION,
  LoopSnapshot,
  MAX_BULK_ENTRIES,
  messageOf,
  Problem,
  requireModestJson,
} from "@proofloop/engine/protocol";
import { z } from "zod";
import { digestOf } from "./folder.ts";

const KEPT_FORMER_TASKS = 20;
const SHOWN_ISSUES = 5;

/** The engine's snapshot, and what only the one who runs it in a folder knows. */
export const SavedLoop = LoopSnapshot.extend({
  /** Of the team as its file last had it, which is not the loop's where a program has added agents. */
  teamFingerprint: z.string().nullable().default(null),
  /** The tasks that ran this loop before. One that was killed would otherwise go on beside its successor. */
  formerTasks: z.array(z.string()).max(KEPT_FORMER_TASKS).default([]),
});
export type SavedLoop = z.infer<typeof SavedLoop>;

const Envelope = z.looseObject({ checksum: z.string().optional(), version: z.number().optional() });

/** As a state that no task has, so that a new one goes on from it. */
export function detached(saved: SavedLoop): SavedLoop {
  const formerTasks = [...saved.formerTasks, saved.task.id].filter(Boolean).slice(-KEPT_FORMER_TASKS);
  return { ...saved, task: { ...saved.task, id: "" }, formerTasks };
}

/** Spacing and the order of keys don't count, so a formatter may pass over the file. */
export function checksumOf(content: object): string {
  const sorted = (_key: string, value: unknown): unknown =>
    value && typeof value === "object" && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return digestOf(JSON.stringify(content, sorted));
}

export function savedText(saved: SavedLoop): string {
  const { files, ...rest } = saved;
  return `${JSON.stringify({ checksum: checksumOf(saved), ...rest, files }, null, 2)}\n`;
}

function refusal(place: string, cause: string, fix = "Put it right, or move it away to start anew."): Problem {
  return new Problem("invalid_input", `${place}: ${cause} ${fix} The file has been left as it is.`);
}

function jsonIn(bytes: Buffer, path: string): unknown {
  const text = new TextDecoder().decode(bytes);
  if (text.includes("\0")) throw refusal(path, "It is not UTF-8 text.");
  requireModestJson(text, path, MAX_BULK_ENTRIES);
  try {
    return JSON.parse(text);
  } catch (error) {
    const [cause = "", position] = messageOf(error).split(/ (?:in JSON )?at position (\d+)/);
    const line = position === undefined ? "" : `:${text.slice(0, Number(position)).split("\n").length}`;
    throw refusal(path + line, `It is not JSON (${cause.replace(/\s+/g, " ")}).`);
  }
}

/** Throws `invalid_input` for a file that is damaged, edited or too new. */
export function parseSaved(bytes: Buffer, path: string): SavedLoop {
  const json = jsonIn(bytes, path);
  const { checksum, ...content } = Envelope.safeParse(json).data ?? {};
  if ((content.version ?? 0) > LOOP_STATE_VERSION) {
    throw refusal(
      path,
      `A newer Proofloop wrote it: its version is ${content.version}, and this one reads ${LOOP_STATE_VERSION}.`,
      "Update Proofloop.",
    );
  }
  const saved = SavedLoop.safeParse(json);
  if (!saved.success)
    throw refusal(path, `It is not a loop's state (${describeIssues(issuesOf(saved.error).slice(0, SHOWN_ISSUES))}).`);
  if (checksum === undefined) return detached(saved.data);
  if (checksum === checksumOf(content)) return saved.data;
  throw refusal(
    path,
    "It has been changed since Proofloop wrote it.",
    'Undo that, or remove its "checksum" line to go on from it as it is. A change to the team belongs in configuration.json.',
  );
}
