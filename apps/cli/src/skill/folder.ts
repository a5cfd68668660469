import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { growingFiles } from "@proofloop/engine/growing-files";
import { FileVersion, LogLines, Problem, SkillBuild, SkillPath, WORKING_FILES } from "@proofloop/engine/protocol";
import { takeTurns } from "@proofloop/engine/turns";
import { z } from "zod";
import type { ApiClient } from "../api-client.ts";
import { asPathProblem, filesIn, put, readIfThere } from "./disk.ts";

const RECORD = ".proofloop-skill.json";
const THEIRS = ".theirs";

/** Each file as both sides last had it. The two differ where an editor has saved other line endings. */
const Record = z.object({
  taskId: z.string(),
  files: z.record(SkillPath, z.object({ blob: z.string(), hash: z.string() })),
});
const Saved = z.object({ version: FileVersion.nullable() });

const hashOf = (bytes: Buffer): string => createHash("sha256").update(bytes).digest("hex");

export async function readRecord(root: string): Promise<z.infer<typeof Record> | null> {
  const bytes = await readIfThere(join(root, RECORD));
  try {
    return bytes && Record.parse(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    throw new Problem(
      "invalid_input",
      `${join(root, RECORD)} is damaged. Name the task, and another folder with --dir.`,
    );
  }
}

export async function requireFree(root: string, taskId: string | null): Promise<void> {
  const record = await readRecord(root);
  const isFree = record ? record.taskId === taskId : !existsSync(root) || readdirSync(root).length === 0;
  if (!isFree) throw new Problem("conflict", `${root} holds other files already. Name an empty folder with --dir.`);
}

/** A build's files on this machine. Neither side's edit is ever written over. */
export class SkillFolder {
  private readonly known: Map<string, { blob: string; hash: string }>;
  private readonly writeLogs: ReturnType<typeof growingFiles>;
  private loggedSeq = 0;
  private readonly inTurn = takeTurns();

  constructor(
    private readonly client: ApiClient,
    private readonly taskId: string,
    readonly root: string,
    record: z.infer<typeof Record> | null,
  ) {
    this.known = new Map(Object.entries(record?.files ?? {}));
    this.writeLogs = growingFiles(root);
  }

  private get base(): string {
    return `/agent/task/${this.taskId}`;
  }

  private async remember(path: string, blob: string | undefined, bytes: Buffer | null): Promise<void> {
    if (blob && bytes) this.known.set(path, { blob, hash: hashOf(bytes) });
    else this.known.delete(path);
    await this.saveRecord();
  }

  async saveRecord(): Promise<void> {
    const path = join(this.root, RECORD);
    await put(`${path}.new`, JSON.stringify({ taskId: this.taskId, files: Object.fromEntries(this.known) }));
    await rename(`${path}.new`, path);
  }

  private async push(path: string, bytes: Buffer | null, expected: string | undefined): Promise<void> {
    if (bytes && (!isUtf8(bytes) || bytes.includes(0)))
      throw new Problem("invalid_input", `${join(this.root, path)} is not UTF-8 text. Save it as UTF-8.`);
    const to = bytes ? { text: new TextDecoder().decode(bytes) } : { removed: true };
    const { version } = await this.client.json(Saved, `${this.base}/edit`, { body: { path, expected, to } });
    await this.remember(path, version?.blob, bytes);
  }

  private async syncFile(path: string, blob: string | undefined, { mayPush }: { mayPush: boolean }): Promise<void> {
    const [place, known] = [join(this.root, path), this.known.get(path)];
    const local = await readIfThere(place);
    // A file that is missing here is fetched again, since an editor's save can look like that for a moment.
    const isEdited = local !== null && hashOf(local) !== known?.hash && path !== WORKING_FILES.about;
    if (blob === known?.blob && local) return isEdited && mayPush ? this.push(path, local, blob) : undefined;
    const theirs = blob ? await this.client.bytes(`${this.base}/blob?blob=${blob}`) : null;
    if (isEdited && !theirs) return this.remember(path, undefined, null);
    if (theirs) await put(isEdited && !local.equals(theirs) ? place + THEIRS : place, theirs);
    else await rm(place, { force: true });
    await this.remember(path, blob, theirs);
  }

  /** Takes edits here to the build, where that is at rest, and the build's own changes here. */
  async sync(how: { mayPush: boolean }): Promise<SkillBuild> {
    const read = (): Promise<SkillBuild> => this.client.json(SkillBuild, `${this.base}/skill`);
    const blobs = new Map(
      (await read()).files.flatMap(({ path, blob }) => (SkillPath.safeParse(path).success ? [[path, blob]] : [])),
    );
    const added = await filesIn(this.root, (path) => /^references(\/|$)/.test(path) && !/\/\./.test(path));
    const paths = new Set([
      ...blobs.keys(),
      ...this.known.keys(),
      ...added.flatMap(({ path }) => (path.endsWith(".md") ? path : [])),
    ]);
    const isUnsettled = (path: string): boolean => existsSync(join(this.root, path + THEIRS));
    for (const path of paths)
      await this.syncFile(path, blobs.get(path), { mayPush: how.mayPush && !isUnsettled(path) });
    const unsettled = [...paths].find(isUnsettled);
    if (unsettled === undefined || !how.mayPush) return read();
    const place = join(this.root, unsettled);
    throw new Problem(
      "conflict",
      `${place} was changed both here and in the build, whose version is ${place}${THEIRS}. Bring what you want of that into your file, and delete it.`,
    );
  }

  /** One call at a time, so that the lines stay in order. */
  catchUpLogs(): Promise<void> {
    return this.inTurn(async () => {
      const { lines } = await this.client.json(LogLines, `${this.base}/skill/logs?after=${this.loggedSeq}`);
      await this.writeLogs(lines).catch(asPathProblem);
      this.loggedSeq = lines.at(-1)?.seq ?? this.loggedSeq;
    });
  }
}
