import { z } from "zod";
import { CheckedClaim } from "./proof.ts";

export const MAX_DOCUMENT_CHARACTERS = 40_000;
export const MAX_DESCRIPTION_CHARACTERS = 20_000;
export const MAX_TITLE_CHARACTERS = 200;
export const MAX_CHECKS = 20;

export const Title = z.string().trim().min(1).max(MAX_TITLE_CHARACTERS);
export const Priority = z.number().int().min(-1000).max(1000);
export const Checks = z.array(z.string().max(10_000).trim().min(1)).max(MAX_CHECKS);

const Prose = z.string().trim().min(1).max(10_000);
const Sentence = z.string().trim().min(1).max(1000);
const Key = z.string().trim().min(1).max(64);

const BacklogEntry = z.object({
  key: Key,
  title: Title,
  description: z.string().max(MAX_DESCRIPTION_CHARACTERS),
  priority: Priority,
  dependsOn: z.array(Key).max(50),
  checks: Checks,
  requirements: z.array(Key).max(100),
});

export const QaReport = z.object({
  summary: Prose,
  claims: z.array(CheckedClaim).max(200),
  recommendations: z.array(Sentence).max(10),
});
export type QaReport = z.infer<typeof QaReport>;

export const Advice = z.object({ action: z.enum(["retry", "escalate"]), note: Prose });
export type Advice = z.infer<typeof Advice>;

/** What the autopilot's agents hand in, by their submit tools. */
export const reportInputs = {
  submit_idea: z.object({ title: Title, summary: Prose, research: z.array(Sentence).max(3) }),
  submit_spec: z.object({ title: Title, markdown: z.string().max(MAX_DOCUMENT_CHARACTERS) }),
  submit_backlog: z.object({ items: z.array(BacklogEntry).min(1).max(50) }),
  submit_research: z.object({
    summary: Prose,
    sources: z.array(z.object({ url: z.string().max(2000), title: Title, quote: Sentence })).max(20),
  }),
  submit_qa: QaReport,
  submit_decision: Advice,
};

export const Report = z.discriminatedUnion("tool", [
  z.object({ tool: z.literal("submit_idea"), input: reportInputs.submit_idea }),
  z.object({ tool: z.literal("submit_spec"), input: reportInputs.submit_spec }),
  z.object({ tool: z.literal("submit_backlog"), input: reportInputs.submit_backlog }),
  z.object({ tool: z.literal("submit_research"), input: reportInputs.submit_research }),
  z.object({ tool: z.literal("submit_qa"), input: reportInputs.submit_qa }),
  z.object({ tool: z.literal("submit_decision"), input: reportInputs.submit_decision }),
]);
export type Report = z.infer<typeof Report>;
export type ReportOf<Tool extends Report["tool"]> = z.infer<(typeof reportInputs)[Tool]>;

export const ReportTool = z.keyof(z.object(reportInputs));
