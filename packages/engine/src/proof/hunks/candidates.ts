import type { Project } from "../../ports/workspace.ts";
import type { Checkpoint, FileChange, FileMode, HunkTrial } from "../../protocol/index.ts";
import { linesIn, splitHunks, withoutHunk } from "../../workspace/hunks.ts";
import { splitChange } from "../split.ts";
import { differCosmetically } from "./cosmetic.ts";
import { firstInlineTestLine, isSourcePath, saysItIsGenerated } from "./source.ts";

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

function candidatesIn({ path, binary }: FileChange, old: FileState, kept: FileState): Candidate[] {
  if (!old || !kept || binary || old.mode === "120000" || kept.mode === "120000") {
    const lines = (file: FileState): number => (file && !binary ? linesIn(file.bytes).length : 0);
    const hunk = { ...NO_LINES, oldLines: lines(old), newLines: lines(kept) };
    const whole = old && kept ? "binary" : kept ? "added" : "removed";
    return [{ subject: { path, index: 0, hunk, whole }, kept, reverted: () => old }];
  }
  const hunks = splitHunks(old.bytes, kept.bytes);
  const testsStart = firstInlineTestLine(path, kept.bytes.toString("latin1"));
  const ofLines = hunks.map((hunk, index) => ({
    subject: { path, index, hunk },
    kept,
    reverted: () => ({ ...kept, bytes: withoutHunk(old.bytes, kept.bytes, hunk) }),
  }));
  const ofMode: Candidate = {
    subject: { path, index: hunks.length, hunk: NO_LINES, whole: "mode" },
    kept,
    reverted: () => ({ ...kept, mode: old.mode }),
  };
  // Lines removed just above the tests start at the same line as they do.
  const inCode = ofLines.filter(({ subject: { hunk } }) => hunk.newStart < testsStart + (hunk.newLines === 0 ? 1 : 0));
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
