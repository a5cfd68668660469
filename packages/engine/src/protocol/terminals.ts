import { z } from "zod";

export const MAX_COLUMNS = 500;
export const MAX_ROWS = 200;
export const SHELL_SCROLLBACK_LINES = 2000;
/** A longer paste goes in several messages. */
export const MAX_INPUT_CHARACTERS = 4096;
/** A page says how much it has drawn whenever that has grown by this much. */
export const ACKNOWLEDGED_CHARACTERS = 32 * 1024;

export const TerminalSize = z.object({ cols: z.int().min(2).max(MAX_COLUMNS), rows: z.int().min(1).max(MAX_ROWS) });
export type TerminalSize = z.infer<typeof TerminalSize>;

/** Chosen by the page, so that asking twice opens one shell. */
const ShellId = z.string().regex(/^[\w-]{1,40}$/);
const OpenShell = z.object({ shell: ShellId, number: z.int() });

export const TerminalRequest = z.discriminatedUnion("type", [
  z.object({ type: z.literal("open"), shell: ShellId }),
  /** Asks for the screen at this size, and for all output from then on. */
  z.object({ type: z.literal("watch"), shell: ShellId, size: TerminalSize }),
  z.object({ type: z.literal("resize"), shell: ShellId, size: TerminalSize }),
  z.object({ type: z.literal("input"), shell: ShellId, text: z.string().max(MAX_INPUT_CHARACTERS) }),
  z.object({ type: z.literal("drawn"), shell: ShellId, characters: z.int().positive() }),
  z.object({ type: z.literal("close"), shell: ShellId }),
]);
export type TerminalRequest = z.infer<typeof TerminalRequest>;

export const TerminalNews = z.discriminatedUnion("type", [
  /** All the shells that there are. Nothing is being watched after this. */
  z.object({ type: z.literal("shells"), shells: z.array(OpenShell) }),
  OpenShell.extend({ type: z.literal("opened") }),
  /** Replaces all that was drawn before. */
  z.object({ type: z.literal("screen"), shell: ShellId, size: TerminalSize, text: z.string() }),
  z.object({ type: z.literal("output"), shell: ShellId, text: z.string() }),
  z.object({ type: z.literal("resized"), shell: ShellId, size: TerminalSize }),
  /** `reason` is null when the person exited or closed it. */
  z.object({ type: z.literal("ended"), shell: ShellId, reason: z.string().nullable() }),
  z.object({ type: z.literal("notice"), message: z.string() }),
  /** The worker can't be reached, and keys are dropped until the next `shells`. */
  z.object({ type: z.literal("away") }),
  /** The last message on a socket that the server will not serve. */
  z.object({ type: z.literal("refused"), code: z.string(), message: z.string() }),
]);
export type TerminalNews = z.infer<typeof TerminalNews>;

export function terminalsPath(taskId: string): string {
  return `/ws/tasks/${taskId}/terminals`;
}

/** What the page's xterm and the worker's have in common. A handler that gives true swallows the sequence. */
interface EscapeParser {
  registerCsiHandler(id: { final: string }, handler: (parameters: (number | number[])[]) => boolean): unknown;
  registerOscHandler(id: number, handler: () => boolean): unknown;
}

const HYPERLINK = 8;

/** Output is a stranger's. A link can show one address and lead to another, and xterm loops as often as a count says. */
export function ignoreHarmfulEscapes(parser: EscapeParser): void {
  parser.registerOscHandler(HYPERLINK, () => true);
  for (const final of "LMST") parser.registerCsiHandler({ final }, ([count]) => Number(count) > MAX_ROWS);
  for (const final of "bIZ") parser.registerCsiHandler({ final }, ([count]) => Number(count) > MAX_COLUMNS);
}
