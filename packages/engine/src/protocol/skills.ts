import { z } from "zod";
import { FileFault } from "./context.ts";

const ListedSkill = z.object({
  name: z.string(),
  description: z.string(),
  source: z.enum(["built-in", "data folder", "library", "repository"]),
  path: z.string().describe("Of its SKILL.md, from the root of its source."),
  isAction: z.boolean().describe("Whether the engine does it itself, with no model."),
});
export type ListedSkill = z.infer<typeof ListedSkill>;

/** The nearest skill of each name, and the files that could not be read. */
export const SkillListing = z.object({ skills: z.array(ListedSkill), faults: z.array(FileFault) });
export type SkillListing = z.infer<typeof SkillListing>;
