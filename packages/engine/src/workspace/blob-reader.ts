import { Problem } from "../protocol/index.ts";
import type { Git } from "./git.ts";

export interface BlobReader {
  read(id: string): Promise<Buffer>;
  /** Answers the reads under way, then ends git. */
  close(): Promise<void>;
}

interface Request {
  id: string;
  resolve(bytes: Buffer): void;
  reject(error: Error): void;
}

function lost(id: string): Problem {
  return new Problem("repository_error", `Git could not read object ${id}. Resume the task to fetch it again.`);
}

/** Reads blobs through one `git cat-file --batch`, which starts at the first read, and again if it has ended. */
export function createBlobReader(git: Git): BlobReader {
  let batch: BlobReader | null = null;
  let closed = false;
  return {
    async read(id) {
      if (closed) return git.bytes(["cat-file", "blob", id]);
      batch ??= startBatch(git, () => {
        batch = null;
      });
      return batch.read(id);
    },
    async close() {
      closed = true;
      await batch?.close();
    },
  };
}

function startBatch(git: Git, onEnd: () => void): BlobReader {
  const child = git.start(["cat-file", "--batch"]);
  const waiting: Request[] = [];
  let header = "";
  /** With room for the newline that git adds. */
  let body: Buffer | null = null;
  let filled = 0;

  function takeHeader(chunk: Buffer): number {
    const end = chunk.indexOf("\n");
    header += chunk.toString("latin1", 0, end < 0 ? chunk.length : end);
    if (end < 0) return chunk.length;
    const [id = "", , size] = header.split(" ");
    header = "";
    if (size === undefined) waiting.shift()?.reject(lost(id));
    else [body, filled] = [Buffer.allocUnsafe(Number(size) + 1), 0];
    return end + 1;
  }

  function takeBody(chunk: Buffer, into: Buffer): number {
    const taken = chunk.copy(into, filled);
    filled += taken;
    if (filled === into.length) {
      body = null;
      waiting.shift()?.resolve(into.subarray(0, -1));
    }
    return taken;
  }

  child.stdout.on("data", (chunk: Buffer) => {
    for (let rest = chunk; rest.length > 0; ) rest = rest.subarray(body ? takeBody(rest, body) : takeHeader(rest));
  });
  child.stderr.resume();
  // Either error is followed by "close", which fails the reads that wait.
  for (const emitter of [child, child.stdin]) emitter.on("error", () => {});
  const ended = new Promise<void>((resolve) => {
    child.on("close", () => {
      onEnd();
      for (const { id, reject } of waiting.splice(0)) reject(lost(id));
      resolve();
    });
  });

  return {
    read: (id) =>
      new Promise((resolve, reject) => {
        waiting.push({ id, resolve, reject });
        // Reads that are asked for together reach git in one write.
        if (!child.stdin.writableCorked) {
          child.stdin.cork();
          process.nextTick(() => child.stdin.uncork());
        }
        child.stdin.write(`${id}\n`);
      }),
    close() {
      child.stdin.end();
      return ended;
    },
  };
}
