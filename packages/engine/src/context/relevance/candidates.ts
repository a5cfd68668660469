import { setImmediate } from "node:timers/promises";
import type { Project } from "../../ports/workspace.ts";
import { type FileKind, isGuidance, kindOf, saysGenerated } from "./kinds.ts";
import { mentionedPaths, modulesIn } from "./mentions.ts";
import type { Counts } from "./scan.ts";

const MAX_FILE_BYTES = 1_000_000;
const LINK_MODE = "120000";
const PATHS_BETWEEN_PAUSES = 2000;
/** Two runs of reads are under way, so that git unpacks one while the other is scanned. */
const READERS = 2;
const READS_AT_ONCE = 128;

type Scan = (bytes: Buffer) => Counts;

export interface Candidate {
  path: string;
  size: number;
  kind: FileKind;
  /** From 0 to 1. */
  mention: number;
  /** The task spells its folder and name as a module. */
  isModule: boolean;
  inName: Counts;
  inFolder: Counts;
  /** Absent until the file has been read and found to be text. */
  inText?: Counts;
}

/** The files that could be shown, with what their paths alone tell. */
export async function listCandidates(project: Project, task: string, scan: Scan): Promise<Candidate[]> {
  const mentions = mentionedPaths(task, project.files.keys());
  const modules = modulesIn(task);
  const scanned = new Map<string, Counts>();
  function scanOnce(text: string): Counts {
    const counts = scanned.get(text) ?? scan(Buffer.from(text));
    scanned.set(text, counts);
    return counts;
  }

  const candidates: Candidate[] = [];
  let seen = 0;
  for (const [path, version] of project.files) {
    if (++seen % PATHS_BETWEEN_PAUSES === 0) await setImmediate();
    const size = project.sizeOf(version);
    if (version.mode === LINK_MODE || size === 0 || size > MAX_FILE_BYTES) continue;
    const folder = path.slice(0, path.lastIndexOf("/") + 1);
    const name = path.slice(folder.length);
    const kind = kindOf(folder, name);
    if (!kind || (isGuidance(path) && !mentions.has(path))) continue;
    const stem = name.replace(/(?<=.)\.\w+$/, "");
    const isModule = modules.has(
      `${folder.slice(folder.lastIndexOf("/", folder.length - 2) + 1)}${stem}`.toLowerCase(),
    );
    const [inName, inFolder] = [scanOnce(stem), scanOnce(folder)];
    candidates.push({
      path,
      size,
      kind,
      mention: mentions.get(path) ?? 0,
      isModule,
      inName,
      inFolder,
      inText: undefined,
    });
  }
  return candidates;
}

/** Fills in `inText`, and keeps no file's bytes. One that git can't read is passed over. */
export async function readCandidates(project: Project, candidates: Candidate[], scan: Scan): Promise<void> {
  async function read(candidate: Candidate): Promise<void> {
    const bytes = await project.read(candidate.path).catch(() => null);
    if (!bytes || bytes.includes(0)) return;
    candidate.inText = scan(bytes);
    if (candidate.inText.size > 0 && saysGenerated(bytes)) candidate.kind = "aside";
  }
  let next = 0;
  async function readOn(): Promise<void> {
    while (next < candidates.length) {
      next += READS_AT_ONCE;
      await Promise.all(candidates.slice(next - READS_AT_ONCE, next).map(read));
    }
  }
  await Promise.all(Array.from({ length: READERS }, readOn));
}
