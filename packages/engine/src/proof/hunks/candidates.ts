import type { Project } from "../../ports/workspace.ts";
import type { Checkpoint, FileChange, FileMode, HunkTrial } from "../../protocol/index.ts";
import { linesIn, splitHunks } from "../../workspace/hunks.ts";
import { splitChange } from "../split.ts";
import { differCosmetically } from "./cosmetic.ts";
import { inlineTestLines } from "./inline-tests.ts";
import { isSourcePath, saysItIsGenerated } from "./source.ts";

/** Every trial goes into the task's summary. */
export const MAX_HUNKS = 100;

/** Null for no file. */
export type FileState = { bytes: Buffer; mode: FileMode } | null;

/** One hunk, with its file as the change has it and as it would be without the hunk. */
export interface Candidate {
  subject: Pick<HunkTrial, "path" | "index" | "hunk" | "whole" | "cosmetic" | "unlisted">;
  kept: FileState;
  reverted(): FileState;
}

export const NO_LINES = { oldStart: 1, oldLines: 0, newStart: 1, newLines: 0 };

type Line = { text: string; isTest?: boolean };

function sideOf(path: string, bytes: Buffer): Line[] {
  const lines = linesIn(bytes);
  const marks = inlineTestLines(path, lines);
  return lines.map((text, place) => ({ text, isTest: marks[place] }));
}

const span = (lines: Line[], start: number, count: number): Line[] => lines.slice(start - 1, start - 1 + count);

function candidatesIn({ path, binary }: FileChange, old: FileState, kept: FileState): Candidate[] {
  if (!old || !kept || binary || old.mode === "120000" || kept.mode === "120000") {
    const lines = (file: FileState): number => (file && !binary ? linesIn(file.bytes).length : 0);
    const hunk = { ...NO_LINES, oldLines: lines(old), newLines: lines(kept) };
    const whole = old && kept ? "binary" : kept ? "added" : "removed";
    return [{ subject: { path, index: 0, hunk, whole }, kept, reverted: () => old }];
  }
  const hunks = splitHunks(old.bytes, kept.bytes);
  const [was, is] = [sideOf(path, old.bytes), sideOf(path, kept.bytes)];
  const inCode = hunks.flatMap((hunk, index) => {
    const [removed, added] = [span(was, hunk.oldStart, hunk.oldLines), span(is, hunk.newStart, hunk.newLines)];
    const changed = [...removed, ...added];
    if (changed.some(({ isTest }) => isTest) && changed.every(({ isTest, text }) => isTest || !text.trim())) return [];
    // The tests stay, or a hunk that brings both code and its test would pass without either.
    const [code, tests] = [removed.filter(({ isTest }) => !isTest), added.filter(({ isTest }) => isTest)];
    const reverted = (): FileState => {
      const instead = added[0]?.isTest ? [tests, code] : [code, tests];
      const lines = [is.slice(0, hunk.newStart - 1), ...instead, is.slice(hunk.newStart - 1 + hunk.newLines)].flat();
      return { ...kept, bytes: Buffer.from(lines.map(({ text }) => text).join(""), "latin1") };
    };
    return { subject: { path, index, hunk }, kept, reverted };
  });
  const ofMode: Candidate = {
    subject: { path, index: hunks.length, hunk: NO_LINES, whole: "mode" },
    kept,
    reverted: () => ({ ...kept, mode: old.mode }),
  };
  return old.mode === kept.mode ? inCode : [...inCode, ofMode];
}

/** Each file's first hunk, then each one's second. A whole file comes last in its round: it mostly breaks the build. */
export function spreadOverFiles(candidates: Candidate[]): Candidate[] {
  const taken = new Map<string, number>();
  const ranked = candidates.map((candidate) => {
    const { path, whole } = candidate.subject;
    const round = taken.get(path) ?? 0;
    taken.set(path, round + 1);
    return { candidate, rank: round + (whole ? 0.5 : 0) };
  });
  return ranked.sort((one, other) => one.rank - other.rank).map(({ candidate }) => candidate);
}

function isCosmetic({ subject: { path, whole }, kept, reverted }: Candidate): boolean {
  const other = whole ? null : reverted();
  return kept !== null && other !== null && differCosmetically(path, kept.bytes, other.bytes);
}

/** The hunks of the change's source code, by path and line. */
export async function listCandidates(project: Project, checkpoint: Checkpoint): Promise<Candidate[]> {
  const { codeOnly } = await splitChange(project, checkpoint);
  const all: Candidate[] = [];
  for (const path of [...codeOnly.keys()].filter(isSourcePath).sort()) {
    const change = checkpoint.get(path);
    if (!change) continue;
    const { before, after } = change;
    const old = before && { bytes: await project.blobs.get(before.blob), mode: before.mode };
    const kept = after && { bytes: await project.blobs.get(after.blob), mode: after.mode };
    // The base has the say, so that a change can't spare its own lines a trial by adding the mark.
    const marked = old ?? kept;
    if (marked && !saysItIsGenerated(marked.bytes)) all.push(...candidatesIn(change, old, kept));
  }
  const chosen = new Set(spreadOverFiles(all).slice(0, MAX_HUNKS));
  const listed = all.filter((candidate) => chosen.has(candidate));
  for (const candidate of listed) if (isCosmetic(candidate)) candidate.subject.cosmetic = true;
  const last = listed.at(-1);
  if (last && all.length > listed.length) last.subject.unlisted = all.length - listed.length;
  return listed;
}
