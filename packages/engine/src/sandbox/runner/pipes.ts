import { execFileSync } from "node:child_process";
import { constants, mkdtempSync, openSync, readSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";

const BATCH = 32;
const MAX_PIPE_BYTES = 1024 * 1024;

interface Ends {
  reader: number;
  writer: number;
}

export interface OutputPipe {
  /** The descriptor to hand to the command, and then to close. */
  writer: number;
  /** Delivers what has been written so far, without waiting for writers that live on. */
  drain(): void;
}

const spare: Ends[] = [];

// Node gives a child sockets, on which `> /dev/stderr` fails. Real pipes take a process to make, so they come in batches.
function makeBatch(parent: string): Ends[] {
  const folder = mkdtempSync(join(parent, "proofloop-pipes-"));
  try {
    const paths = Array.from({ length: BATCH }, (_, index) => join(folder, String(index)));
    execFileSync("mkfifo", paths, { stdio: "ignore" });
    return paths.map((path) => ({
      reader: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK),
      writer: openSync(path, constants.O_WRONLY),
    }));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function takeEnds(folder: string): Ends {
  if (spare.length === 0) spare.push(...makeBatch(folder));
  return spare.pop() ?? takeEnds(folder);
}

function readReady(reader: number): Buffer {
  const buffer = Buffer.allocUnsafe(64 * 1024);
  try {
    return buffer.subarray(0, readSync(reader, buffer));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EAGAIN") return Buffer.alloc(0);
    throw error;
  }
}

/** Reads for as long as any process holds the pipe, so a server left running never blocks on its output. */
export function openOutputPipe(folder: string, onBytes: (bytes: Buffer) => void): OutputPipe {
  const { reader, writer } = takeEnds(folder);
  const socket = new Socket({ fd: reader, readable: true, writable: false });
  socket.on("data", onBytes).on("error", () => socket.destroy());
  return {
    writer,
    drain() {
      for (let total = 0; !socket.destroyed && total < MAX_PIPE_BYTES; ) {
        const bytes = readReady(reader);
        if (bytes.length === 0) return;
        total += bytes.length;
        onBytes(bytes);
      }
    },
  };
}
