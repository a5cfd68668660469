import type { Shell } from "../ports/sandbox.ts";
import { messageOf, Problem, type TerminalSize } from "../protocol/index.ts";
import type { Connection } from "./connection.ts";

const MAX_UNREAD_BYTES = 1024 * 1024;

function lost(): Problem {
  return new Problem("sandbox_unavailable", "The sandbox's runner was stopped, and the shell with it.");
}

function failedStart(error: unknown): Problem {
  const [cause] = messageOf(error).split("\n");
  return new Problem(
    "sandbox_unavailable",
    `No shell could start. ${cause}\nShells need a free process and node-pty's module, which under Docker takes a Linux server and an image with glibc, such as Debian or Ubuntu.`,
  );
}

export async function openShell(runner: Connection, size: TerminalSize): Promise<Shell> {
  const { id: tunnel, stream } = runner.openTunnel();
  let isClosed = false;
  const reply = await runner.call("shell", { tunnel, size }).catch((error: unknown) => {
    stream.destroy();
    throw failedStart(error);
  });
  if (!reply) throw lost();

  async function* read(): AsyncGenerator<Buffer> {
    try {
      yield* stream;
    } catch {
      if (!isClosed) throw lost();
    }
  }

  return {
    output: read(),
    write(text) {
      if (stream.writableLength > MAX_UNREAD_BYTES) return false;
      if (stream.writable) stream.write(text);
      return true;
    },
    // It can fail only as the shell ends, and `output` tells of that.
    resize: (next) => void runner.call("resize", { tunnel, size: next }).catch(() => {}),
    close() {
      isClosed = true;
      stream.destroy();
    },
  };
}
