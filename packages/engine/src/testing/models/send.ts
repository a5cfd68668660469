import type { ServerResponse } from "node:http";
import { setImmediate } from "node:timers/promises";
import type { Answer, Format } from "./format.ts";
import type { ScriptedReply } from "./script.ts";

const KEEP_ALIVE_MS = 20;

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.statusCode = status;
  response.setHeader("content-type", typeof body === "string" ? "text/html" : "application/json");
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}

/** Pieces ignore the frames' edges, and end inside a character wherever there is one of several bytes. */
async function writeUnevenly(response: ServerResponse, frames: string[]): Promise<void> {
  const bytes = Buffer.from(frames.join(""));
  for (let start = 0, size = 61; start < bytes.length && !response.destroyed; size = Math.min(size * 5, 16_001)) {
    const piece = bytes.subarray(start, start + size);
    const length = piece.findIndex((byte) => byte >= 0xc0) + 1 || piece.length;
    response.write(piece.subarray(0, length));
    start += length;
    await setImmediate();
  }
}

export async function sendStream(
  response: ServerResponse,
  answer: Answer,
  how: { reply: ScriptedReply; format: Format },
): Promise<void> {
  const { reply, format } = how;
  response.writeHead(200, { "content-type": "text/event-stream; charset=utf-8" });
  await writeUnevenly(response, answer.contentFrames);
  await reply.hold;
  if (response.destroyed) return;

  if (reply.fault === "keep_alives") {
    const timer = setInterval(() => response.write(format.keepAliveFrame), KEEP_ALIVE_MS);
    response.once("close", () => clearInterval(timer));
  } else if (reply.fault === "dropped_connection") response.destroy();
  else if (reply.fault === "cut_stream") response.end();
  else response.end(reply.fault === "error_after_200" ? format.errorFrame : answer.finalFrames.join(""));
}
