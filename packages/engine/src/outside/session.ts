import type { Program } from "../ports/sandbox.ts";
import {
  type Block,
  type Entry,
  MAX_COMMAND_SECONDS,
  MAX_TEXT_CHARACTERS,
  messageOf,
  type ToolResult,
} from "../protocol/index.ts";
import { lastWords } from "../support/last-words.ts";
import type { Link } from "./drivers/driver.ts";
import type { Gateway } from "./gateway/index.ts";
import { MoveQueue } from "./move-queue.ts";
import type { Audience, CommandMove, Move, ReportMove, ToolMove } from "./moves.ts";
import { type Input, Relay } from "./relay.ts";

const START_SECONDS = 300;
/** A result and the model call that follows it come by different channels, so either may be first. */
const OVERTAKING_MS = 2000;
const COMPLAINT_CHARACTERS = 2000;

/** One life of an outside agent's program: what it has done that the log lacks, and what the log has that it lacks. */
export class Session implements Audience {
  readonly relay = new Relay();
  /** What the engine has to say, and the agent has not been told yet. */
  untold: Input[] = [];
  /** The move whose call is open in the log. `known` is the result as the agent has it already. */
  open: { move: ToolMove | CommandMove | ReportMove; known?: string } | null = null;
  hasWorked = false;
  private readonly moves = new MoveQueue();
  private words = { reasoning: "", text: "" };
  /** The commands that are in the log already when their reports come. */
  private readonly settled = new Set<string>();
  private isPrompted = false;
  private parts: { gateway: Gateway; program: Program; link: Link } | null = null;

  /** `heard` counts the entries of the conversation that it has, or has in `untold`. */
  constructor(private heard: number) {}

  attach(parts: { gateway: Gateway; program: Program; link: Link }): void {
    this.parts = parts;
    parts.link.over.then(
      () => this.hear({ kind: "end", fault: "" }),
      (error: unknown) => this.hear({ kind: "end", fault: messageOf(error) }),
    );
  }

  hear(move: Move): void {
    if (move.kind !== "report" || !this.settled.delete(move.id)) this.moves.add(move);
  }

  hearWords({ type, text }: Exclude<Block, { type: "tool_call" }>): void {
    this.words[type] = (this.words[type] + text).slice(0, MAX_TEXT_CHARACTERS);
  }

  takeWords(): Block[] {
    const { words } = this;
    this.words = { reasoning: "", text: "" };
    return (["reasoning", "text"] as const)
      .map((type) => ({ type, text: words[type].trim() }))
      .filter(({ text }) => text);
  }

  /** Passes on what has been added to the conversation, and starts a turn if none is under way. */
  catchUp(entries: readonly Entry[]): void {
    for (const entry of entries.slice(this.heard)) {
      if (entry.role === "user") this.untold.push(entry);
      if (entry.role === "tool") this.settle(entry);
    }
    this.heard = entries.length;
    if (!this.isPrompted) this.parts?.link.prompt(this.takeUntoldText());
    this.isPrompted = true;
  }

  /** Images stay, for the next model call. */
  takeUntoldText(): string {
    const texts = this.untold.map(({ text }) => text).filter(Boolean);
    this.untold = this.untold.flatMap((input) => (input.images ? { ...input, text: "" } : []));
    return texts.join("\n\n");
  }

  /** The oldest move, which stays the oldest until it is `done`. */
  async next(signal: AbortSignal): Promise<Move> {
    const seconds = this.hasWorked ? MAX_COMMAND_SECONDS : START_SECONDS;
    const move = await this.moves.waitFor(() => true, seconds * 1000, signal);
    this.hasWorked ||= move !== undefined && move.kind !== "end";
    return move ?? { kind: "end", fault: `It did nothing for ${seconds} seconds.` };
  }

  done(move: Move): void {
    this.moves.remove(move);
    if (move.kind === "end") this.isPrompted = false;
  }

  /** Lets the agent run a command. Null when it goes on without telling how that ended. */
  async run(command: CommandMove, signal: AbortSignal): Promise<ReportMove | null> {
    const isReport = (move: Move): boolean => move.kind === "report" && move.id === command.id;
    const isPast = (move: Move): boolean => isReport(move) || move.kind === "model" || move.kind === "end";
    command.allow();
    await this.moves.waitFor(isPast, MAX_COMMAND_SECONDS * 1000, signal);
    const report = await this.moves.waitFor(isReport, OVERTAKING_MS, signal);
    if (report?.kind !== "report") return null;
    this.done(report);
    return report;
  }

  /** Ends the program and all that it started, and gives its last words. */
  async close(): Promise<string> {
    if (!this.parts) return "";
    const [end] = await Promise.all([this.parts.program.stop(), this.parts.gateway.close()]);
    return lastWords({ ...end, complaint: end.complaint.slice(-COMPLAINT_CHARACTERS) }).join(" ");
  }

  private settle({ text, isError }: ToolResult): void {
    if (!this.open) return;
    const { move, known } = this.open;
    this.open = null;
    if (known !== undefined) {
      // What the engine has added, such as a rule for the file or a hook's finding.
      this.tell(text.startsWith(known) ? text.slice(known.length) : text);
    } else if (move.kind === "command") {
      this.settled.add(move.id);
      if (!move.refuse(text)) this.tell(text);
    } else if (move.kind === "tool") {
      if (move.gone.aborted) this.tell(text);
      move.answer({ text, isError });
    }
  }

  private tell(text: string): void {
    if (text.trim()) this.untold.push({ role: "user", text: text.trim() });
  }
}
