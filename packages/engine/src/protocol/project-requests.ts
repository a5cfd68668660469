import { z } from "zod";
import { Role } from "./duty.ts";
import { AutopilotChange, CronLine, TimeZone } from "./project-settings.ts";
import { Checks, MAX_DESCRIPTION_CHARACTERS, Priority, Title } from "./reports.ts";
import { Line, PageQuery, Text } from "./requests.ts";

const PartId = Line.max(64);
const Description = z.string().max(MAX_DESCRIPTION_CHARACTERS);

export const ProjectForm = AutopilotChange.extend({
  repo: Line.describe("An absolute path, a git URL, or owner/name on GitHub."),
  branch: Line.optional().describe("The main branch. Default: the repository's HEAD."),
  autopilot: z.boolean().default(true).describe("With false, the project starts paused."),
});
export type ProjectForm = z.infer<typeof ProjectForm>;

export const ItemEdit = z
  .object({
    title: Title,
    description: Description,
    priority: Priority.describe("Among the items that are ready, the highest goes first. Default: 0."),
    dependsOn: z.array(PartId).max(50).describe("The ids of items that must be completed first."),
    checks: Checks.describe("Its pass criteria: commands that must all pass. Default: the project's checks."),
  })
  .partial();
export type ItemEdit = z.infer<typeof ItemEdit>;

export const ItemForm = ItemEdit.required({ title: true });
export type ItemForm = z.infer<typeof ItemForm>;

export const RetryForm = z.object({ note: Description.optional().describe("A hint for the agent.") });
export type RetryForm = z.infer<typeof RetryForm>;

const Request = Text.max(MAX_DESCRIPTION_CHARACTERS);

export const IdeaForm = z.object({
  text: Request,
  discuss: z.boolean().default(true).describe("With false, the agent asks you nothing."),
});
export type IdeaForm = z.infer<typeof IdeaForm>;

export const ResearchForm = z.object({ question: Request });
export type ResearchForm = z.infer<typeof ResearchForm>;

export const ScheduleForm = ItemForm.omit({ dependsOn: true }).extend({
  cron: CronLine,
  timezone: TimeZone.optional().describe("Default: the project's."),
});
export type ScheduleForm = z.infer<typeof ScheduleForm>;

export const WHOLE_PROJECT = "project";

export const PauseForm = z.object({
  what: PartId.default(WHOLE_PROJECT).describe("project, an agent's name, or the id of an item or a schedule."),
});
export type PauseForm = z.infer<typeof PauseForm>;

export const ReleaseForm = z.object({
  commit: z.string().max(64).describe("The project's `verified` commit as you saw it. Any other is refused."),
});
export type ReleaseForm = z.infer<typeof ReleaseForm>;

export const Actor = z.enum([...Role.options, "person"]);
export type Actor = z.infer<typeof Actor>;

export const LogTopic = z.enum(["items", "documents", "agents", "branch", "blocks", "qa", "spending", "settings"]);
export type LogTopic = z.infer<typeof LogTopic>;

export const LogQuery = PageQuery.extend({
  by: Actor.optional(),
  topic: LogTopic.optional().describe("Default: all but spending, and QA passes that found nothing new."),
  about: PartId.optional().describe("The id of an item, a document or a schedule."),
});
export type LogQuery = z.infer<typeof LogQuery>;

export const DigestQuery = z.object({
  since: z.coerce.number().int().min(0).max(8.64e15).optional().describe("In milliseconds. Default: a day ago."),
});
export type DigestQuery = z.infer<typeof DigestQuery>;
