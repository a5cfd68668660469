import { createRequire } from "node:module";
import type { ITerminalAddon, Terminal } from "@xterm/headless";
import { ignoreHarmfulEscapes, SHELL_SCROLLBACK_LINES, type TerminalSize } from "../../protocol/index.ts";

// Loaded with the first shell. The addon's own types would declare the browser's globals for the whole engine.
const require = createRequire(import.meta.url);
type Serializer = ITerminalAddon & { serialize(options: { scrollback: number }): string };

const MAX_PICTURE_CHARACTERS = 2_000_000;
/** The cursor's showing and the mouse's encoding, which the addon leaves out. */
const UNSAVED_MODES = [25, 1006];

/** What a shell's terminal shows, kept on the worker so that any page can join at any time. */
export class Screen {
  private readonly terminal: Terminal;
  private readonly serializer: Serializer;
  private readonly modes = new Map<number, string>();

  /** `onAnswer` gets the replies to a program's questions, such as where the cursor is. Pages give none. */
  constructor(onAnswer: (text: string) => void) {
    const headless: { Terminal: typeof Terminal } = require("@xterm/headless");
    const addon: { SerializeAddon: new () => Serializer } = require("@xterm/addon-serialize");
    this.terminal = new headless.Terminal({
      scrollback: SHELL_SCROLLBACK_LINES,
      allowProposedApi: true,
      logLevel: "off",
    });
    this.serializer = new addon.SerializeAddon();
    this.terminal.loadAddon(this.serializer);
    this.terminal.onData(onAnswer);
    const { parser } = this.terminal;
    ignoreHarmfulEscapes(parser);
    for (const final of "hl") {
      parser.registerCsiHandler({ prefix: "?", final }, (modes) => {
        for (const mode of UNSAVED_MODES) if (modes.includes(mode)) this.modes.set(mode, `\x1b[?${mode}${final}`);
        return false;
      });
    }
  }

  get size(): TerminalSize {
    return { cols: this.terminal.cols, rows: this.terminal.rows };
  }

  resize({ cols, rows }: TerminalSize): void {
    this.terminal.resize(cols, rows);
  }

  /** `onShown` is called at the very moment from which `picture` includes the text. */
  write(text: string, onShown: () => void): void {
    this.terminal.write(text, onShown);
  }

  /** The text that draws the screen and its scrollback on an empty terminal of the same size. */
  picture(scrollback = SHELL_SCROLLBACK_LINES): string {
    const text = this.serializer.serialize({ scrollback });
    if (text.length > MAX_PICTURE_CHARACTERS && scrollback > 0) return this.picture(Math.floor(scrollback / 4));
    return text.slice(0, MAX_PICTURE_CHARACTERS) + [...this.modes.values()].join("");
  }
}
