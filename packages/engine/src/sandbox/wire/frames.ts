import type { Writable } from "node:stream";

// A frame is two 32-bit lengths, then a JSON message, then raw bytes.
const HEADER_BYTES = 8;
export const NO_BYTES: Buffer = Buffer.alloc(0);

export function writeFrame(stream: Writable, message: object, bytes: Buffer = NO_BYTES): void {
  const json = Buffer.from(JSON.stringify(message));
  const header = Buffer.allocUnsafe(HEADER_BYTES);
  header.writeUInt32BE(json.length, 0);
  header.writeUInt32BE(bytes.length, 4);
  stream.cork();
  stream.write(Buffer.concat([header, json]));
  if (bytes.length > 0) stream.write(bytes);
  stream.uncork();
}

/**
 * Gives a function to feed with a stream's chunks. `measure` gets each 8-byte header and returns the length of what
 * follows it, or throws to refuse it before it is buffered.
 */
export function splitRecords(
  measure: (header: Buffer) => number,
  onRecord: (header: Buffer, body: Buffer) => void,
): (chunk: Buffer) => void {
  let chunks: Buffer[] = [];
  let buffered = 0;
  let header: Buffer | null = null;
  let wanted = HEADER_BYTES;
  return (chunk) => {
    chunks.push(chunk);
    buffered += chunk.length;
    if (buffered < wanted) return;
    let rest = chunks.length === 1 ? chunk : Buffer.concat(chunks);
    while (rest.length >= wanted) {
      const part = rest.subarray(0, wanted);
      rest = rest.subarray(wanted);
      if (header) onRecord(header, part);
      wanted = header ? HEADER_BYTES : measure(part);
      header = header ? null : part;
    }
    chunks = rest.length > 0 ? [rest] : [];
    buffered = rest.length;
  };
}

export interface FrameLimits {
  messageBytes: number;
  payloadBytes(): number;
}

/** The function that it returns throws on a frame that is too large or holds no JSON. */
export function readFrames(
  limits: FrameLimits,
  onFrame: (message: unknown, bytes: Buffer) => void,
): (chunk: Buffer) => void {
  return splitRecords(
    (header) => {
      const [message, payload] = [header.readUInt32BE(0), header.readUInt32BE(4)];
      if (message > limits.messageBytes || payload > limits.payloadBytes()) {
        throw new Error(`A frame of ${message + payload} bytes is over the limit.`);
      }
      return message + payload;
    },
    (header, body) => {
      const split = header.readUInt32BE(0);
      onFrame(JSON.parse(body.toString("utf8", 0, split)), body.subarray(split));
    },
  );
}
