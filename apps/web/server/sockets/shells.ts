import type { Engine } from "@proofloop/engine/api";
import { isProblem, Problem, parseInput, type TerminalNews, TerminalRequest } from "@proofloop/engine/protocol";
import type { RawData, WebSocket } from "ws";
import { perMinute } from "../auth/rate-limit.ts";
import { keepChecking } from "./guard.ts";

const MAX_UNSENT_BYTES = 32 * 1024 * 1024;
const MESSAGES_PER_MINUTE = 12_000;
/** Each of these has the worker lay out a whole screen. */
const REDRAWS_PER_MINUTE = 600;
const REDRAWS: TerminalRequest["type"][] = ["open", "watch", "resize"];
const POLICY_VIOLATION = 1008;

interface SocketParts {
  attach(onNews: (news: TerminalNews) => void): ReturnType<Engine["terminals"]["attach"]>;
  /** Throws once whoever opened the socket may no longer use it. */
  requireAccess(): Promise<void>;
  reportFault(error: unknown): void;
}

function parse(data: RawData): TerminalRequest {
  try {
    return parseInput(TerminalRequest, JSON.parse(String(data)), "The message");
  } catch (error) {
    throw isProblem(error) ? error : new Problem("invalid_input", "The message is not JSON. Send one object a frame.");
  }
}

/** Joins one socket to a task's shells. A refusal is a message, because a browser can't read a handshake's status. */
export function serveShells(socket: WebSocket, { attach, requireAccess, reportFault }: SocketParts): void {
  const countMessage = perMinute(MESSAGES_PER_MINUTE, "messages");
  const countRedraw = perMinute(REDRAWS_PER_MINUTE, "changes of a screen");
  const isOpen = (): boolean => socket.readyState === socket.OPEN;

  function send(news: TerminalNews): void {
    if (socket.bufferedAmount > MAX_UNSENT_BYTES) socket.terminate();
    else if (isOpen()) socket.send(JSON.stringify(news));
  }

  function refuse(error: unknown): void {
    if (isProblem(error)) send({ type: "refused", code: error.code, message: error.message });
    else reportFault(error);
    socket.close(POLICY_VIOLATION);
  }

  const attached = attach(send);
  let turns: Promise<unknown> = attached.catch(refuse);

  async function receive(data: RawData): Promise<void> {
    if (!isOpen()) return;
    await countMessage("socket");
    const request = parse(data);
    if (REDRAWS.includes(request.type)) await countRedraw("socket");
    (await attached).send(request);
  }

  keepChecking(socket, () => requireAccess().catch(refuse));
  socket.on("message", (data) => {
    turns = turns.then(() => receive(data)).catch(refuse);
  });
  socket.once("close", () => {
    attached.then(
      (attachment) => attachment.detach(),
      () => {},
    );
  });
}
