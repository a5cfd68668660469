import { skillFaults } from "../builder/formats/skill-rules.ts";
import { authoredText, Unreadable } from "../context/authored/text.ts";
import { createDenyList } from "../policy/deny-list.ts";
import type { PackedFile } from "../ports/library.ts";
import {
  faultSentence,
  isWorkingFile,
  MAX_SKILL_BYTES,
  MAX_SKILL_FILES,
  Problem,
  SKILL_FILE,
  SkillName,
  SkillPath,
} from "../protocol/index.ts";
import { parseSkill } from "../skills/skill-file.ts";
import { repeatsIn } from "../support/repeats.ts";
import { collidesWith } from "../workspace/index.ts";

/** What a file manager, git or a build leaves in a skill's folder. */
const LITTER = /(^|\/)(__MACOSX\/|\.git\/|\.DS_Store$|Thumbs\.db$|\.proofloop-skill\.json$|logs\/[\w-]+\.jsonl$)/;
/** The links of further Markdown go unchecked. */
const MOST_CHECKED_BYTES = 500_000;

const isSecret = createDenyList([], []);

export interface SkillPackage {
  name: string;
  description: string;
  files: PackedFile[];
}

export function isLitter(path: string): boolean {
  return LITTER.test(path);
}

export function nameFrom(words: string): string {
  const plain = words.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return (plain.match(/[a-z\d]+/g) ?? []).join("-").slice(0, 64).replace(/-$/, "");
}

export function requireSize({ files, bytes }: { files: number; bytes: number }): void {
  if (files <= MAX_SKILL_FILES && bytes <= MAX_SKILL_BYTES) return;
  throw new Problem(
    "too_large",
    `A skill may hold ${MAX_SKILL_FILES} files and ${MAX_SKILL_BYTES / 1024 ** 2} MB, unpacked. Take something out.`,
  );
}

function refuse(cause: string): never {
  throw new Problem("invalid_input", `The skill was not taken. ${cause}`);
}

function requirePlainPaths(paths: string[]): void {
  const odd = paths.find((path) => !SkillPath.safeParse(path).success);
  if (odd !== undefined)
    refuse(`${JSON.stringify(odd.slice(0, 200))} is not a plain path inside its folder. Rename or remove it.`);
  // Some file systems ignore the letter case.
  const folded = paths.map((path) => path.normalize().toLowerCase());
  const clash =
    repeatsIn(folded)[0] ?? folded.find((path) => collidesWith(folded.filter((other) => other !== path))(path));
  if (clash) refuse(`Two of its files or folders are named ${clash}. Rename one.`);
}

/** The files below the one outermost SKILL.md, and the name of its folder. */
function rooted(files: PackedFile[]): { folder: string; files: PackedFile[] } {
  const roots = files
    .flatMap(({ path }) => /^(.*\/|)skill\.md$/i.exec(path)?.[1] ?? [])
    .sort((a, b) => a.length - b.length);
  const [root] = roots;
  if (root === undefined) return refuse(`It has no ${SKILL_FILE}. Give the folder or the archive of one skill.`);
  const other = roots.find((each) => !each.startsWith(root));
  if (other !== undefined) refuse(`It holds several skills, such as ${root} and ${other}. Give one at a time.`);
  const inside = files
    .filter(({ path }) => path.startsWith(root))
    .map((file) => ({ ...file, path: file.path.slice(root.length) }));
  return {
    folder: root.split("/").at(-2) ?? "",
    files: inside.map((file) => (file.path.toLowerCase() === "skill.md" ? { ...file, path: SKILL_FILE } : file)),
  };
}

/** Throws unless these are the files of one skill that the registry can load, and that is safe to write to a disk. */
export function packageOf(given: PackedFile[]): SkillPackage {
  const kept = given.filter(({ path }) => !isLitter(path));
  requireSize({ files: kept.length, bytes: kept.reduce((sum, { bytes }) => sum + bytes.length, 0) });
  requirePlainPaths(kept.map(({ path }) => path));
  const { folder, files } = rooted(kept);
  const secret = files.find(({ path }) => isSecret(path));
  if (secret) refuse(`${secret.path} is on the deny list for secrets. Remove it.`);
  try {
    const skill = parseSkill(authoredText(files.find(({ path }) => path === SKILL_FILE)?.bytes ?? null), folder);
    const name = SkillName.safeParse(nameFrom(skill.name) || nameFrom(folder)).data;
    return {
      name: name ?? refuse("Give it a name of Latin letters, digits and hyphens."),
      description: skill.description,
      files,
    };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return refuse(faultSentence({ path: SKILL_FILE, line: error.line, message: error.message }));
  }
}

export function withoutWorkingFiles(files: PackedFile[]): PackedFile[] {
  return files.filter(({ path }) => !isWorkingFile(path));
}

export function packageFaults({ name, files }: SkillPackage): Promise<string[]> {
  let room = MOST_CHECKED_BYTES;
  const texts = withoutWorkingFiles(files).map(({ path, bytes }) => {
    const isRead = path === SKILL_FILE || (/\.md$/i.test(path) && bytes.length <= room);
    room -= isRead ? bytes.length : 0;
    return [path, isRead ? new TextDecoder().decode(bytes) : null] as const;
  });
  return skillFaults(name, new Map(texts));
}
