import { z } from "zod";
import { BlobId } from "./blob-id.ts";

export const MAX_PAGES = 10;

export const PortNumber = z.int().min(1).max(65_535);
/** A second slash, of either kind, would make it another host's address. */
export const PagePath = z
  .string()
  .trim()
  .max(2000)
  .regex(/^\/(?![/\\])[^\p{Cc}]*$/u, "must be a path that begins with one slash, such as /cart");

/** How a project's web server starts, and which of its pages the proof photographs. */
export const PreviewSettings = z.object({
  command: z.string().trim().min(1).max(10_000).optional(),
  port: PortNumber.optional(),
  pages: z.array(PagePath).max(MAX_PAGES).optional(),
});
export type PreviewSettings = z.infer<typeof PreviewSettings>;

/** What runs in a task's sandbox at this moment. */
export const Live = z.object({
  ports: z.array(PortNumber).describe("Those on which a server listens."),
  hasDesktop: z.boolean(),
});
export type Live = z.infer<typeof Live>;

export const NOTHING_LIVE: Live = { ports: [], hasDesktop: false };

const PageShot = z.object({
  picture: BlobId.describe("A PNG."),
  errors: z.array(z.string()).describe("From the console and the network."),
});
export type PageShot = z.infer<typeof PageShot>;

const ComparedPage = z.object({
  path: z.string(),
  before: PageShot.nullable(),
  after: PageShot.nullable(),
  difference: z.object({ picture: BlobId, pixels: z.number(), share: z.number() }).nullable(),
  newErrors: z.array(z.string()),
});
export type ComparedPage = z.infer<typeof ComparedPage>;

export const VisualEvidence = z.object({
  pages: z.array(ComparedPage),
  problems: z.array(z.string()).describe("Why a picture is missing."),
});
export type VisualEvidence = z.infer<typeof VisualEvidence>;

/** The socket that carries VNC. With `control`, the person has the desktop for as long as it is open. */
export function desktopPath(taskId: string): string {
  return `/ws/tasks/${taskId}/desktop`;
}
