import { posix } from "node:path";
import { estimateTokens } from "../core/budget.ts";
import type { Note } from "../ports/notes.ts";
import type { Project } from "../ports/workspace.ts";
import type { Checkpoint, ContextItem } from "../protocol/index.ts";
import { firstAndLastLines, withinTokens, withinTokensTogether } from "./shorten.ts";

/** Less of a file than this tells nothing that its name doesn't. */
const LEAST_USEFUL_TOKENS = 200;

/** `text` is null for a file that is empty, absent, denied or not text. */
export interface FileText {
  path: string;
  text: string | null;
}

export interface ShownFile extends FileText {
  cut: boolean;
}

interface FileRoom {
  /** The most tokens of one file, and of all together. */
  each: number;
  all: number;
  /** Whether a long file is cut to its first and last lines even though it would fit. */
  endsOnly: boolean;
}

export const NAMED_FILES_ROOM: FileRoom = { each: 13_500, all: 40_000, endsOnly: false };

/** As the change has them. */
export async function readFiles(paths: string[], files: Checkpoint, project: Project): Promise<FileText[]> {
  const texts: FileText[] = [];
  for (const path of new Set(paths.map((name) => posix.normalize(name)))) {
    const change = files.get(path);
    const bytes = change ? change.after && (await project.blobs.get(change.after.blob)) : await project.read(path);
    texts.push({ path, text: (bytes && !bytes.includes(0) && new TextDecoder().decode(bytes)) || null });
  }
  return texts;
}

/** The earlier files get their room first. */
export function shownFiles(files: FileText[], { each, all, endsOnly }: FileRoom, note: Note): ShownFile[] {
  let left = all;
  return files.map(({ path, text: whole }) => {
    const room = Math.min(each, left);
    if (whole === null) return { path, text: null, cut: false };
    const isLong = estimateTokens(whole) > room;
    if (isLong && room < LEAST_USEFUL_TOKENS) return { path, text: null, cut: true };
    const text = withinTokens(isLong || endsOnly ? firstAndLastLines(whole, note) : whole, room, note);
    left -= estimateTokens(text);
    return { path, text, cut: text !== whole };
  });
}

export function shownRules(rules: { path: string; text: string }[], tokens: number, note: Note): ShownFile[] {
  const texts = withinTokensTogether(
    rules.map(({ text }) => text),
    tokens,
    note,
  );
  return rules.map(({ path, text }, place) => ({ path, text: texts[place] ?? "", cut: texts[place] !== text }));
}

export function itemsOf(kind: ContextItem["kind"], files: ShownFile[]): ContextItem[] {
  return files.flatMap(({ path, text, cut }) =>
    text === null ? [] : { kind, name: path, tokens: estimateTokens(text), cut },
  );
}
