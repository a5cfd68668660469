import { z } from "zod";
import { TerminalNews, TerminalRequest } from "../../protocol/index.ts";
import { type Line, type LineParts, sealedLine } from "../sealed-line.ts";

// The queue may lose a message. So a worker gives each viewer a ticket, both sides count what they send under it, and
// a gap voids it: the page then gets whole screens again. A recorded message is of no use later, for the same reason.

const Counted = z.object({ ticket: z.string(), count: z.int() });

const ToWorker = z.discriminatedUnion("type", [
  z.object({ type: z.literal("hello"), viewer: z.string(), ticket: z.string().nullable() }),
  z.object({ type: z.literal("bye"), viewer: z.string() }),
  Counted.extend({ type: z.literal("request"), viewer: z.string(), request: TerminalRequest }),
]);
export type ToWorker = z.infer<typeof ToWorker>;

/** The first under a ticket has count 0 and lists the shells. */
const ToViewer = Counted.extend({ news: z.union([TerminalNews, z.enum(["still_here", "leaving"])]) });
export type ToViewer = z.infer<typeof ToViewer>;

/** To whichever worker holds the run. */
export const workerLine = (parts: LineParts, runId: string): Line<ToWorker> =>
  sealedLine(parts, `shells:${runId}`, ToWorker);

export const viewerLine = (parts: LineParts, viewer: string): Line<ToViewer> =>
  sealedLine(parts, `viewer:${viewer}`, ToViewer);
