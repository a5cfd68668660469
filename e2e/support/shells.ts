import { once } from "node:events";
import { stripVTControlCharacters } from "node:util";
import { TerminalNews, type TerminalRequest, terminalsPath } from "@proofloop/engine/protocol";
import { expect, onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { TOKEN } from "./product.ts";

const SIZE = { cols: 100, rows: 30 };
const WAIT = { timeout: Number(process.env.PROOFLOOP_TEST_WAIT_MS ?? 30_000) };

export const bearer = (token: string): Record<string, string> => ({ authorization: `Bearer ${token}` });

/** A task's shells as a page sees them. It never says what it has drawn unless the test does. */
export interface ShellClient {
  socket: WebSocket;
  news: TerminalNews[];
  send(request: TerminalRequest): void;
  /** Waits for news that matches. */
  hears(shape: object): Promise<void>;
  /** The latest screen and the output since, as plain text. */
  text(shell: string): string;
  shows(shell: string, text: string | RegExp): Promise<void>;
  watch(shell: string): void;
  /** Opens a shell, watches it and waits for its prompt. */
  open(shell: string): Promise<void>;
  type(shell: string, text: string): void;
}

/** Rejects with the HTTP status when the handshake is refused. */
export async function connectShells(url: string, id: string, headers = bearer(TOKEN)): Promise<ShellClient> {
  const socket = new WebSocket(`${url.replace("http", "ws")}${terminalsPath(id)}`, { headers });
  const news: TerminalNews[] = [];
  socket.on("message", (data) => news.push(TerminalNews.parse(JSON.parse(String(data)))));
  await once(socket, "open");
  onTestFinished(() => socket.terminate());
  const client: ShellClient = {
    socket,
    news,
    send: (request) => socket.send(JSON.stringify(request)),
    hears: (shape) => expect.poll(() => news, WAIT).toContainEqual(expect.objectContaining(shape)),
    text(shell) {
      const drawings = news.flatMap((item) => ("text" in item && item.shell === shell ? item : []));
      const shown = drawings.slice(drawings.findLastIndex(({ type }) => type === "screen"));
      return stripVTControlCharacters(shown.map(({ text }) => text).join(""));
    },
    shows: (shell, text) => expect.poll(() => client.text(shell), WAIT).toMatch(text),
    watch: (shell) => client.send({ type: "watch", shell, size: SIZE }),
    async open(shell) {
      client.send({ type: "open", shell });
      await client.hears({ type: "opened", shell });
      client.watch(shell);
      await client.shows(shell, /work\w* ?[$#]/);
    },
    type: (shell, text) => client.send({ type: "input", shell, text }),
  };
  return client;
}
