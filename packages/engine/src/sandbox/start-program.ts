import type { Program, ProgramEnd } from "../ports/sandbox.ts";
import type { Connection } from "./connection.ts";
import type { SandboxProxy } from "./network/proxy.ts";
import { checkLine } from "./run-command.ts";
import type { Requests } from "./wire/messages.ts";

const MAX_UNREAD_BYTES = 1024 * 1024;

export async function startProgram(
  runner: Connection,
  proxy: SandboxProxy,
  { line, env }: Omit<Requests["program"], "tunnel">,
): Promise<Program> {
  checkLine(line);
  const { id: tunnel, stream } = runner.openTunnel();
  const refusals = proxy.watchRefusals();
  let stopping: Promise<ProgramEnd> | undefined;

  async function stop(): Promise<ProgramEnd> {
    const reply = await runner.call("stop", { tunnel }).catch(() => null);
    stream.destroy();
    refusals.stop();
    return {
      exitCode: reply?.value.exitCode ?? null,
      complaint: reply?.bytes.toString() ?? "",
      refusedHosts: [...refusals.hosts],
    };
  }

  async function* read(): AsyncGenerator<Buffer> {
    try {
      yield* stream;
    } catch {
      // It was stopped, or its runner was lost. To a reader, either is the program's end.
    }
  }

  const started = await runner.call("program", { tunnel, line, env }).catch(async (error: unknown) => {
    await stop();
    throw error;
  });
  if (!started) stream.destroy();
  return {
    output: read(),
    write(text) {
      if (stream.writableLength > MAX_UNREAD_BYTES) return false;
      if (stream.writable) stream.write(text);
      return true;
    },
    stop() {
      stopping ??= stop();
      return stopping;
    },
  };
}
