import type { CommandSource, RunEvent } from "@proofloop/engine/protocol";
import { highlight } from "../output/highlight.ts";

/** Terminal text, linked backwards so that adding to it copies nothing. */
export interface Piece {
  text: string;
  /** True for what a command printed, and false for the lines around that. */
  isOutput: boolean;
  previous: Piece | null;
}

interface Channel {
  last: Piece;
  /** The command that wrote last. */
  writer: string;
}

/** What the commands printed, kept apart by who ran them, because run A goes on beside the agent. */
export interface Output {
  channels: Partial<Record<CommandSource, Channel>>;
  running: Readonly<Record<string, { source: CommandSource; command: string }>>;
  latest: CommandSource | null;
}

export const NO_OUTPUT: Output = { channels: {}, running: {}, latest: null };

const RESET = "\x1b[0m";
const BLUE = "\x1b[34m";
const RED = "\x1b[31m";
const GREY = "\x1b[90m";

function endsLine(piece: Piece | null | undefined): boolean {
  return !piece || piece.text.endsWith("\n");
}

/** The text after `shown` up to `last`, coloured. Of more than `characters`, only about that many from its end. */
export function textSince(shown: Piece | null, last: Piece, characters: number): string {
  const texts: string[] = [];
  let room = characters;
  for (let piece: Piece | null = last; piece && piece !== shown && room > 0; piece = piece.previous) {
    const text = piece.text.slice(-room);
    texts.push(piece.isOutput ? highlight(text, { startsLine: endsLine(piece.previous) }) : text);
    room -= text.length;
  }
  return texts.reverse().join("");
}

/** A command's own control characters could hide a part of it. */
function prompt(command: string): string {
  return `${RESET}${GREY}$${RESET} ${BLUE}${command.replace(/[^\P{Cc}\n\t]/gu, "�")}${RESET}`;
}

function lineBreak(channel: Channel | undefined): string {
  return endsLine(channel?.last) ? "" : "\n";
}

function write(output: Output, commandId: string, piece: Omit<Piece, "previous">): Output {
  const running = output.running[commandId];
  if (!running) return output;
  const channel = output.channels[running.source];
  const previous =
    channel?.writer === commandId
      ? channel.last
      : { text: `${lineBreak(channel)}${prompt(running.command)}\n`, isOutput: false, previous: channel?.last ?? null };
  const last = piece.text === "" ? previous : { ...piece, previous };
  return { ...output, channels: { ...output.channels, [running.source]: { last, writer: commandId } } };
}

function end(output: Output, commandId: string, exitCode: number | null, goesOn = false): Output {
  const { [commandId]: ended, ...running } = output.running;
  if (!ended) return output;
  const channel = output.channels[ended.source];
  const ending = goesOn ? "goes on in the background" : exitCode === null ? "stopped" : `exit code ${exitCode}`;
  const start = channel?.writer === commandId ? lineBreak(channel) : "";
  const text = `${start}${RESET}${exitCode === 0 || goesOn ? GREY : RED}${ending}${RESET}\n\n`;
  return { ...write(output, commandId, { text, isOutput: false }), running };
}

export function foldOutput(output: Output, event: RunEvent): Output {
  switch (event.type) {
    case "command_started": {
      const { commandId, source, command } = event;
      const running = { ...output.running, [commandId]: { source, command } };
      return write({ ...output, running, latest: source }, commandId, { text: "", isOutput: false });
    }
    case "command_output":
      return write(output, event.commandId, { text: event.text, isOutput: true });
    case "command_ended":
      return end(output, event.commandId, event.exitCode, event.goesOn);
    case "lease_taken":
    case "run_completed":
    case "run_failed":
    case "run_cancelled":
      return Object.keys(output.running).reduce((next, commandId) => end(next, commandId, null), output);
    default:
      return output;
  }
}
