import type { Duplex } from "node:stream";
import type { Program, Sandbox } from "../ports/sandbox.ts";
import { DesktopFault, failedToStart } from "./fault.ts";
import { type Size, Vnc } from "./vnc.ts";

export const USUAL_SIZE: Size = { width: 1280, height: 800 };
export const ON_DISPLAY = { DISPLAY: ":1" };

const FOLDER = "/tmp/.desktop";
const START_MS = 30_000;
const DEED_MS = 60_000;

/** VNC has a socket file and no port, so it is no server to preview, and a page in the browser can't reach it. */
const SCRIPT = `
rm -rf ${FOLDER} /tmp/.X1-lock /tmp/.X11-unix/X1; mkdir -p ${FOLDER} /tmp/.X11-unix
unset CI PAGER GIT_PAGER EDITOR VISUAL GIT_EDITOR
Xvnc $DISPLAY -geometry ${USUAL_SIZE.width}x${USUAL_SIZE.height} -depth 24 -noreset -nolisten tcp -rfbport -1 \
  -rfbunixpath ${FOLDER}/vnc -SecurityTypes None -AlwaysShared -UseBlacklist=0 -Log '*:stderr:0' >&2 &
server=$!
await() { until [ -e "$1" ]; do kill -0 $server $! || exit 1; sleep 0.02; done; }
await /tmp/.X11-unix/X1
openbox --startup "touch ${FOLDER}/managed" >&2 &
manager=$!
await ${FOLDER}/managed
while xterm -maximized -title Terminal -fa Monospace -fs 14 -bg white -fg black -b 8 -sh 1.15 -uc \
  -e bash -c "touch ${FOLDER}/ready; exec bash" || [ -e ${FOLDER}/ready ]; do sleep 0.3; done >&2 &
await ${FOLDER}/ready
echo ready
wait -n $server $manager`;

/** One life of an X server, with its window manager and a terminal that comes back when it is closed. */
export class Display {
  isUp = true;

  private constructor(
    private readonly sandbox: Sandbox,
    private readonly program: Program,
  ) {}

  static async start(sandbox: Sandbox): Promise<Display> {
    // Elsewhere the display and its files would be the machine's own.
    if (sandbox.kind === "none") throw new DesktopFault("A desktop needs Docker or bubblewrap.");
    const program = await sandbox.startProgram(SCRIPT, ON_DISPLAY);
    const output = program.output[Symbol.asyncIterator]();
    const limit = setTimeout(program.stop, START_MS);
    const { done } = await output.next().finally(() => clearTimeout(limit));
    if (done) throw failedToStart("The desktop", (await program.stop()).complaint);
    const display = new Display(sandbox, program);
    void output.next().then(() => display.stop());
    return display;
  }

  async stop(): Promise<void> {
    this.isUp = false;
    await this.program.stop();
  }

  async connect(): Promise<Duplex> {
    const stream = await this.sandbox.connect({ path: `${FOLDER}/vnc` });
    if (stream) return stream;
    await this.stop();
    throw new DesktopFault("The desktop has crashed. It starts again at its next use.");
  }

  /** A server that hangs is ended, so that the next use has a new one. */
  async use<Result>(deed: (vnc: Vnc) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    const stream = await this.connect();
    const abort = (): void => void stream.destroy();
    const limit = setTimeout(() => this.stop().then(abort), DEED_MS);
    signal?.addEventListener("abort", abort);
    try {
      const vnc = new Vnc(stream);
      await vnc.greet();
      return await deed(vnc);
    } finally {
      clearTimeout(limit);
      signal?.removeEventListener("abort", abort);
      abort();
    }
  }
}
