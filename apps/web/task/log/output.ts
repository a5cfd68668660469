import type { CommandSource, RunEvent } from "@proofloop/engine/protocol";

interface Channel {
  /** Terminal text. It only grows, so a terminal writes the pieces that it has not seen. */
  pieces: readonly string[];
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

/** A command's own control characters could hide a part of it. */
function prompt(command: string): string {
  return `${RESET}${GREY}$${RESET} ${BLUE}${command.replace(/[^\P{Cc}\n\t]/gu, "�")}${RESET}`;
}

function lineBreak(channel: Channel | undefined): string {
  return channel === undefined || channel.pieces.at(-1)?.endsWith("\n") ? "" : "\n";
}

function write(output: Output, commandId: string, text: string): Output {
  const running = output.running[commandId];
  if (!running) return output;
  const channel = output.channels[running.source];
  const heading = channel?.writer === commandId ? "" : `${lineBreak(channel)}${prompt(running.command)}\n`;
  const pieces = [...(channel?.pieces ?? []), heading + text];
  return { ...output, channels: { ...output.channels, [running.source]: { pieces, writer: commandId } } };
}

function end(output: Output, commandId: string, exitCode: number | null): Output {
  const { [commandId]: ended, ...running } = output.running;
  if (!ended) return output;
  const channel = output.channels[ended.source];
  const ending = exitCode === null ? "stopped" : `exit code ${exitCode}`;
  const start = channel?.writer === commandId ? lineBreak(channel) : "";
  return {
    ...write(output, commandId, `${start}${RESET}${exitCode === 0 ? GREY : RED}${ending}${RESET}\n\n`),
    running,
  };
}

export function foldOutput(output: Output, event: RunEvent): Output {
  switch (event.type) {
    case "command_started": {
      const { commandId, source, command } = event;
      const running = { ...output.running, [commandId]: { source, command } };
      return write({ ...output, running, latest: source }, commandId, "");
    }
    case "command_output":
      return write(output, event.commandId, event.text);
    case "command_ended":
      return end(output, event.commandId, event.exitCode);
    case "lease_taken":
    case "run_completed":
    case "run_failed":
    case "run_cancelled":
      return Object.keys(output.running).reduce((next, commandId) => end(next, commandId, null), output);
    default:
      return output;
  }
}
