import { z } from "zod";
import type { Program, Sandbox } from "../ports/sandbox.ts";
import { ON_DISPLAY } from "./display.ts";
import { DesktopFault } from "./fault.ts";

const ANSWER_MS = 30_000;
const MOST_MESSAGE_BYTES = 32 * 1024 * 1024;

const QUIET = [
  "--no-first-run --no-default-browser-check --disable-background-networking --disable-component-update",
  "--disable-sync --disable-gpu --disable-breakpad --password-store=basic --test-type",
  "--disable-features=Translate,OptimizationHints,MediaRouter,AutofillServerCommunication",
].join(" ");

const Message = z.object({
  id: z.number().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  sessionId: z.string().optional(),
});
export type Message = z.infer<typeof Message>;

/**
 * Chromium's debugging protocol, over its pipes and so through the runner's tunnel. A command can take the browser's
 * place, so each message is checked here, where a library made for trusted browsers would let one crash the worker.
 */
export class DevTools {
  isUp = true;
  onEvent: (event: Message) => void = () => {};
  private readonly pending = new Map<number, (answer: Message | null) => void>();
  private calls = 0;

  private constructor(private readonly program: Program) {
    this.listen().then(
      () => this.stop(),
      () => this.stop(),
    );
  }

  static async start(sandbox: Sandbox, { isShown }: { isShown: boolean }): Promise<DevTools> {
    // Its own sandbox needs namespaces that ours withholds, and refuses root.
    const confinement = sandbox.kind !== "none" || process.getuid?.() === 0 ? "--no-sandbox" : "";
    const flags = `${QUIET} ${confinement} ${isShown ? "--start-maximized" : "--headless --hide-scrollbars"}`;
    const line = `profile="$HOME/.proofloop-browser"; rm -rf "$profile"
      chromium ${flags} --user-data-dir="$profile" --remote-debugging-pipe about:blank 3<&0 4>&1 </dev/null >&2`;
    return new DevTools(await sandbox.startProgram(line, isShown ? ON_DISPLAY : {}));
  }

  /** Gives the end of what it wrote to standard error. */
  async stop(): Promise<string> {
    this.isUp = false;
    for (const answer of this.pending.values()) answer(null);
    return (await this.program.stop()).complaint;
  }

  /** A browser that does not answer in time is ended, so that the next use has a new one. */
  async call(method: string, params: object = {}, sessionId?: string): Promise<unknown> {
    const id = ++this.calls;
    const limit = setTimeout(() => this.stop(), ANSWER_MS);
    const answer = await new Promise<Message | null>((resolve) => {
      this.pending.set(id, resolve);
      if (!this.isUp || !this.program.write(`${JSON.stringify({ id, method, params, sessionId })}\0`)) resolve(null);
    });
    clearTimeout(limit);
    this.pending.delete(id);
    if (!answer) throw new DesktopFault(`The browser ended, or hung for ${ANSWER_MS / 1000} seconds and was closed.`);
    if (answer.error) throw new DesktopFault(`The browser refused: ${answer.error.message.slice(0, 300)}.`);
    return answer.result;
  }

  private async listen(): Promise<void> {
    let [pieces, length]: [Buffer[], number] = [[], 0];
    for await (let piece of this.program.output) {
      for (let end = piece.indexOf(0); end >= 0; end = piece.indexOf(0)) {
        const message = Message.parse(JSON.parse(Buffer.concat([...pieces, piece.subarray(0, end)]).toString()));
        if (message.id === undefined) this.onEvent(message);
        else this.pending.get(message.id)?.(message);
        [pieces, length, piece] = [[], 0, piece.subarray(end + 1)];
      }
      pieces.push(piece);
      length += piece.length;
      if (length > MOST_MESSAGE_BYTES) return;
    }
  }
}
