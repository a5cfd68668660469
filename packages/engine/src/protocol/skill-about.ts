import { z } from "zod";

export const SkillName = z
  .string()
  .regex(
    /^(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*$/,
    "use up to 64 lowercase letters, digits and single hyphens, as in invoice-rules",
  );

const Fact = z.string().trim().max(1024);

/** What a person says of a skill before any question is asked. The task's own text is the free text. */
export const SkillAbout = z
  .object({
    name: SkillName.describe("Default: made from the task's first words."),
    purpose: Fact.describe("What agents should be able to do with it."),
    description: Fact,
    tags: z.array(Fact.min(1).max(64)).max(20),
    industry: Fact,
    function: Fact.describe("The part of a business that it serves, such as billing."),
  })
  .partial();
export type SkillAbout = z.infer<typeof SkillAbout>;

export const SkillOptions = SkillAbout.extend({
  from: SkillName.optional().describe("A skill of your library. The task then says how to refine it."),
  repo: z.string().max(4096).optional().describe("Offered as the place to install it. Default: the task's repo."),
});
export type SkillOptions = z.infer<typeof SkillOptions>;

/** Names that some file system takes for something else. */
const UNSAFE_NAME = /^(\.git|git~1|(con|prn|aux|nul|com\d|lpt\d)(\..*)?|)$|[\\:\p{Cc}\p{Cf}\p{Cs}]|[. ]$/iu;

/** A path that stays inside its skill's folder, on any system. */
export const SkillPath = z
  .string()
  .max(200)
  .refine(
    (path) => !path.split("/").some((name) => UNSAFE_NAME.test(name)),
    "must be a plain path inside the skill's folder",
  );

export const SKILL_FILE = "SKILL.md";

export const WORKING_FILES = {
  about: "context/user-context.md",
  plan: "context/research-plan.md",
  clarifications: "context/clarifications.md",
  evaluation: "context/answer-evaluation.json",
  decisions: "context/decisions.md",
  validation: "context/agent-validation-log.md",
  tests: "context/test-skill.md",
  companions: "context/companion-skills.md",
} as const;

/** How a skill came to be, which is no part of the skill. Somebody else's may have a `context` folder of its own. */
export function isWorkingFile(path: string): boolean {
  return Object.values<string>(WORKING_FILES).includes(path);
}
