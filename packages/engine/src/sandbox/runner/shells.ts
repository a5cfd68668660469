import { writeSync } from "node:fs";
import { type Duplex, Writable } from "node:stream";
import type { IPty } from "@lydell/node-pty";
import type { Requests, RunnerSetup } from "../wire/messages.ts";
import { findBash } from "./commands.ts";
import { endMarked, MARK_VARIABLE, MARKING_LINE, requestMark } from "./processes.ts";

const RETRY_MS = 5;
const GRACE_MS = 500;

/** In place of the home folder's own file, which an agent can write. */
const START_UP = String.raw`PS1='\[\e[34m\]\W\[\e[0m\] \[\e[90m\]\$\[\e[0m\] '
alias grep='grep --color=auto'
ls --color=auto / >/dev/null 2>&1 && alias ls='ls --color=auto'
shopt -s checkwinsize histappend`;

export interface Shells {
  /** Joins a new shell to the stream. Its end is the shell's, and closing it ends all that the shell started. */
  open(id: number, request: Requests["shell"], stream: Duplex): Promise<null>;
  resize(request: Requests["resize"]): null;
}

/** node-pty's own `write` stalls the whole process for as long as the terminal's buffer is full. */
function keyboardOf(terminal: IPty): Writable {
  const { fd } = terminal as IPty & { fd: number };
  return new Writable({
    write(bytes: Buffer, _encoding, done) {
      const send = (rest: Buffer): void => {
        try {
          if (rest.length === 0 || this.destroyed) done();
          else send(rest.subarray(writeSync(fd, rest)));
        } catch (error) {
          if ((error as NodeJS.ErrnoException).code === "EAGAIN") setTimeout(send, RETRY_MS, rest);
          else done();
        }
      };
      send(bytes);
    },
  });
}

export function createShells({ paths, shellEnv, mark: prefix }: RunnerSetup): Shells {
  const terminals = new Map<number, IPty>();

  async function open(id: number, { tunnel, size }: Requests["shell"], stream: Duplex): Promise<null> {
    const { spawn } = await import("@lydell/node-pty");
    const mark = requestMark(prefix, id);
    const line = `${MARKING_LINE} exec "$0" --rcfile <(printf %s "$1") -i`;
    const terminal = spawn(findBash(), ["-c", line, findBash(), START_UP], {
      ...size,
      cwd: paths.work,
      env: { ...shellEnv, [MARK_VARIABLE]: mark },
    });
    const keyboard = keyboardOf(terminal);
    terminals.set(tunnel, terminal);
    // The descriptor's number is free for another file from here on.
    (terminal as IPty & NodeJS.EventEmitter).on("close", () => {
      terminals.delete(tunnel);
      keyboard.destroy();
    });
    terminal.onData((text) => stream.destroyed || stream.write(text) || terminal.pause());
    terminal.onExit(() => stream.end());
    stream.on("drain", () => terminal.resume());
    stream.once("close", () => {
      if (terminals.delete(tunnel)) terminal.kill("SIGHUP");
      terminal.resume();
      void endMarked((found) => found === mark, GRACE_MS);
    });
    stream.pipe(keyboard);
    return null;
  }

  return {
    open,
    resize({ tunnel, size }) {
      terminals.get(tunnel)?.resize(size.cols, size.rows);
      return null;
    },
  };
}
