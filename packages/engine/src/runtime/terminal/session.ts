import { StringDecoder } from "node:string_decoder";
import { setTimeout as sleep } from "node:timers/promises";
import type { Sandbox, Shell } from "../../ports/sandbox.ts";
import { MAX_INPUT_CHARACTERS, type TerminalSize } from "../../protocol/index.ts";
import { Screen } from "./screen.ts";

const BYTES_PER_MS = 1024;
const PIECE_BYTES = 8192;
/** Drawing a piece earns a rest of this many times as long, which caps a shell's share of the process. */
const REST_PER_WORK = 3;
const SMALL_BYTES = 256;

/** One shell and its screen. The screen comes first, and shows the setup while there is no prompt yet. */
export class Session {
  readonly screen = new Screen((answer) => this.shell?.write(answer));
  private shell: Shell | null = null;
  private typedAhead = "";
  private isClosed = false;

  constructor(
    readonly number: number,
    private readonly onOutput: (text: string) => void,
  ) {}

  show(text: string): Promise<void> {
    return new Promise((resolve) => this.screen.write(text, () => resolve(this.onOutput(text))));
  }

  /** Resolves when the shell has exited or been closed. */
  async run(sandbox: Sandbox): Promise<void> {
    if (this.isClosed) return;
    const shell = await sandbox.openShell(this.screen.size);
    this.shell = shell;
    if (this.isClosed) return shell.close();
    shell.resize(this.screen.size);
    if (this.typedAhead) shell.write(this.typedAhead);
    const decoder = new StringDecoder();
    // Nothing is read while this waits, so a program that prints without end is held up in its own `write`.
    for await (const bytes of shell.output) {
      for (let at = 0; at < bytes.length && !this.isClosed; at += PIECE_BYTES) {
        const piece = bytes.subarray(at, at + PIECE_BYTES);
        const began = performance.now();
        await this.show(decoder.write(piece));
        const rest = Math.max(piece.length / BYTES_PER_MS, (performance.now() - began - 1) * REST_PER_WORK);
        if (piece.length > SMALL_BYTES) await sleep(rest);
      }
    }
  }

  /** False when the text was dropped, because so much before it is still unread. */
  type(text: string): boolean {
    if (this.shell) return this.shell.write(text);
    if (this.typedAhead.length > MAX_INPUT_CHARACTERS) return false;
    this.typedAhead = text.includes("\x03") ? "" : this.typedAhead + text;
    return true;
  }

  /** False when it had that size already. */
  resize(size: TerminalSize): boolean {
    const { cols, rows } = this.screen.size;
    if (cols === size.cols && rows === size.rows) return false;
    this.screen.resize(size);
    this.shell?.resize(size);
    return true;
  }

  close(): void {
    this.isClosed = true;
    this.shell?.close();
  }
}
