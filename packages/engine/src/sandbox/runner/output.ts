import { appendFileSync, writeFileSync } from "node:fs";
import { OUTPUT_HEAD_BYTES, OUTPUT_TAIL_BYTES } from "../../ports/sandbox.ts";

const MAX_LOG_BYTES = 16 * 1024 * 1024;

export interface Capture {
  add(bytes: Buffer): void;
  /** Later bytes are dropped. */
  finish(): { cutBytes: number; tail: Buffer };
}

/** Passes the head on as it comes, and keeps only the tail of the rest. */
export function captureOutput(onHead: (bytes: Buffer) => void): Capture {
  let headRoom = OUTPUT_HEAD_BYTES;
  let afterHead = 0;
  let held: Buffer[] = [];
  let heldBytes = 0;
  let finished = false;
  const tail = (): Buffer => Buffer.concat(held).subarray(-OUTPUT_TAIL_BYTES);
  return {
    add(bytes) {
      if (finished) return;
      const [head, rest] = [bytes.subarray(0, headRoom), bytes.subarray(headRoom)];
      headRoom -= head.length;
      if (head.length > 0) onHead(head);
      if (rest.length === 0) return;
      held.push(rest);
      afterHead += rest.length;
      heldBytes += rest.length;
      if (heldBytes < 8 * OUTPUT_TAIL_BYTES) return;
      held = [tail()];
      heldBytes = OUTPUT_TAIL_BYTES;
    },
    finish() {
      finished = true;
      const kept = tail();
      held = [];
      return { cutBytes: afterHead - kept.length, tail: kept };
    },
  };
}

/** A log that starts again when it is full, so that it always holds the latest output. */
export function openLog(path: string): (bytes: Buffer) => void {
  let size = 0;
  writeFileSync(path, "");
  return (bytes) => {
    if (size + bytes.length > MAX_LOG_BYTES) size = 0;
    try {
      appendFileSync(path, bytes, { flag: size === 0 ? "w" : "a" });
      size += bytes.length;
    } catch {
      // A full disk or a removed folder costs the log, not the runner.
    }
  };
}
