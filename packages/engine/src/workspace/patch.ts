import { promisify } from "node:util";
import { deflate } from "node:zlib";
import type { Blobs, FileUpdate } from "../ports/workspace.ts";
import { type FileChange, type FileVersion, sameVersion } from "../protocol/index.ts";
import { hunksOf, isBinary } from "./hunks.ts";
import { quotePath } from "./paths.ts";

export type Sides = Pick<FileChange, "path" | "before" | "after">;
export interface Content {
  version: FileVersion;
  bytes: Buffer;
}

const NOTHING = Buffer.of();
const NO_BLOB = "0".repeat(40);
const BASE85 = Buffer.from("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~");
const BYTES_PER_LINE = 52;

export async function contentOf(version: FileVersion | null, blobs: Blobs): Promise<Content | null> {
  return version && { version, bytes: await blobs.get(version.blob) };
}

/** A path's change with its diff for people to read, in which binary content is only named. */
export function describeChange(path: string, old: Content | null, next: Content | null): FileUpdate {
  const sides = { path, before: old?.version ?? null, after: next?.version ?? null };
  const [before, after] = [old?.bytes ?? NOTHING, next?.bytes ?? NOTHING];
  const binary = isBinary(before) || isBinary(after);
  const change = { ...sides, size: after.length, binary, additions: 0, deletions: 0 };
  if (sameVersion(sides.before, sides.after)) return { ...change, diff: "" };
  if (before.equals(after)) return { ...change, diff: header(sides) };
  if (binary) return { ...change, diff: `${header(sides)}Binary files ${labels(sides).join(" and ")} differ\n` };
  const { bytes, additions, deletions } = hunksOf(before, after);
  return { ...change, additions, deletions, diff: header(sides) + fileLines(sides) + bytes.toString() };
}

/** The whole change, as bytes that `git apply` takes on the base commit. */
export async function buildPatch(checkpoint: ReadonlyMap<string, Sides>, blobs: Blobs): Promise<Buffer> {
  const changes = [...checkpoint.values()].filter(({ before, after }) => !sameVersion(before, after));
  const sections: Buffer[] = [];
  for (const sides of changes.sort((a, b) => (a.path < b.path ? -1 : 1)).flatMap(byKind)) {
    sections.push(Buffer.from(header(sides)), await body(sides, blobs));
  }
  return Buffer.concat(sections);
}

/** Git can't patch a file into a link or back. It removes one and adds the other. */
function byKind({ path, before, after }: Sides): Sides[] {
  const changesKind = before && after && (before.mode === "120000") !== (after.mode === "120000");
  if (!changesKind) return [{ path, before, after }];
  return [
    { path, before, after: null },
    { path, before: null, after },
  ];
}

function header({ path, before, after }: Sides): string {
  const lines = [`diff --git ${quotePath(`a/${path}`)} ${quotePath(`b/${path}`)}`];
  const sameMode = before?.mode === after?.mode;
  if (!before) lines.push(`new file mode ${after?.mode}`);
  else if (!after) lines.push(`deleted file mode ${before.mode}`);
  else if (!sameMode) lines.push(`old mode ${before.mode}`, `new mode ${after.mode}`);
  if (before?.blob !== after?.blob) {
    lines.push(`index ${before?.blob ?? NO_BLOB}..${after?.blob ?? NO_BLOB}${sameMode ? ` ${after?.mode}` : ""}`);
  }
  return `${lines.join("\n")}\n`;
}

function labels({ path, before, after }: Sides): string[] {
  return [before ? quotePath(`a/${path}`) : "/dev/null", after ? quotePath(`b/${path}`) : "/dev/null"];
}

function fileLines(sides: Sides): string {
  // The tab tells where a name with spaces ends.
  const [old, next] = labels(sides).map((label) => (label.includes(" ") ? `${label}\t` : label));
  return `--- ${old}\n+++ ${next}\n`;
}

async function body(sides: Sides, blobs: Blobs): Promise<Buffer> {
  if (sides.before?.blob === sides.after?.blob) return NOTHING;
  const before = sides.before ? await blobs.get(sides.before.blob) : NOTHING;
  const after = sides.after ? await blobs.get(sides.after.blob) : NOTHING;
  if (before.equals(after)) return NOTHING;
  if (isBinary(before) || isBinary(after)) {
    return Buffer.from(`GIT binary patch\n${await literal(after)}${await literal(before)}`);
  }
  return Buffer.concat([Buffer.from(fileLines(sides)), hunksOf(before, after).bytes]);
}

/** Deflated bytes in git's own base 85, each line led by a letter that gives its length. */
async function literal(bytes: Buffer): Promise<string> {
  const deflated = await promisify(deflate)(bytes);
  const padded = Buffer.concat([deflated, Buffer.alloc(3)]);
  let text = `literal ${bytes.length}\n`;
  for (let start = 0; start < deflated.length; start += BYTES_PER_LINE) {
    const length = Math.min(BYTES_PER_LINE, deflated.length - start);
    const digits = Buffer.allocUnsafe(Math.ceil(length / 4) * 5);
    for (let group = 0; group * 4 < length; group++) {
      let value = padded.readUInt32BE(start + group * 4);
      for (let place = 4; place >= 0; place--, value = Math.floor(value / 85)) {
        digits[group * 5 + place] = BASE85.readUInt8(value % 85);
      }
    }
    text += `${String.fromCharCode(length <= 26 ? 64 + length : 70 + length)}${digits.toString("latin1")}\n`;
  }
  return `${text}\n`;
}
