import { z } from "zod";
import { Line } from "./requests.ts";
import { SkillName, SkillPath } from "./skill-about.ts";

/** Of one skill, unpacked. An archive is held to the same. */
export const MAX_SKILL_BYTES = 10 * 1024 * 1024;
export const MAX_SKILL_FILES = 200;

export const SentFile = z.object({ path: SkillPath, base64: z.base64(), isExecutable: z.boolean().default(false) });
export type SentFile = z.infer<typeof SentFile>;
export const SentSkill = z.object({ name: SkillName, files: z.array(SentFile) });

const replace = z.boolean().default(false).describe("Replaces a skill of the same name.");

export const SkillImport = z
  .object({
    zip: z.base64().optional().describe("A zip archive of one skill."),
    files: z
      .array(SentFile)
      .max(10 * MAX_SKILL_FILES)
      .optional()
      .describe("Or the files of its folder."),
    replace,
  })
  .refine(({ zip, files }) => (zip === undefined) !== (files === undefined), "must have either zip or files");
export type SkillImport = z.infer<typeof SkillImport>;

export const RepositoryInstall = z.object({
  repo: Line.describe("Gets a new branch, with the skill in .agents/skills."),
  branch: Line.optional().describe("What that branch starts from. Default: the repository's HEAD."),
});
export type RepositoryInstall = z.infer<typeof RepositoryInstall>;

export const SkillInstall = RepositoryInstall.partial().extend({ replace });
export type SkillInstall = z.infer<typeof SkillInstall>;

export const Installed = z.object({
  name: z.string(),
  branch: z.string().nullable().describe("Null when it went into your library."),
  faults: z.array(z.string()).describe("Rules of the format that it breaks, though Proofloop can use it."),
});
export type Installed = z.infer<typeof Installed>;

export const ExportQuery = z.object({
  context: z.stringbool().default(false).describe("Includes the working files, which hold your answers."),
});
export type ExportQuery = z.infer<typeof ExportQuery>;

export const LibraryListing = z.object({
  skills: z.array(z.object({ name: z.string(), description: z.string(), savedAt: z.number() })),
});
export type LibrarySkill = z.infer<typeof LibraryListing>["skills"][number];
