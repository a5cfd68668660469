import type { Duplex } from "node:stream";
import type { Sandbox } from "../ports/sandbox.ts";
import { Browser } from "./browser.ts";
import { Display, USUAL_SIZE } from "./display.ts";

/** What has happened to a desktop that its agent does not know. */
export type DesktopNews = "restarted" | "browser_restarted" | "person";

/** Starts at first use, and again whenever it is found dead. */
class Kept<Thing extends { isUp: boolean }> {
  latest: Thing | null = null;
  private starting: Promise<Thing> | null = null;

  constructor(
    private readonly start: () => Promise<Thing>,
    private readonly onDeath: () => void,
  ) {}

  async get(): Promise<Thing> {
    if (this.latest?.isUp) return this.latest;
    if (this.latest) this.onDeath();
    this.latest = null;
    this.starting ??= this.start().finally(() => {
      this.starting = null;
    });
    this.latest = await this.starting;
    return this.latest;
  }
}

/** A workspace's screen, which the agent and the person share. It costs nothing until it is used, and ends with the sandbox. */
export class Desktop {
  readonly news = new Set<DesktopNews>();
  readonly display: Kept<Display>;
  readonly browser: Kept<Browser>;
  private readonly controls = new Set<Duplex>();
  private stopping: Promise<void> | undefined;

  constructor(readonly sandbox: Sandbox) {
    const startDisplay = async (): Promise<Display> => {
      await Promise.all([this.browser.latest?.stop(), this.stopping]);
      return Display.start(sandbox);
    };
    this.display = new Kept(startDisplay, () => {
      this.news.add("restarted");
      // Its last processes must be gone before the next takes the display's name.
      this.stopping = this.display.latest?.stop();
    });
    const startBrowser = (): Promise<Browser> => Browser.start(sandbox, { isShown: true });
    this.browser = new Kept(startBrowser, () => this.news.add("browser_restarted"));
  }

  /** True also for one that has crashed, since a look at it starts it again. */
  get isStarted(): boolean {
    return this.display.latest !== null;
  }

  get isControlled(): boolean {
    return this.controls.size > 0;
  }

  /** A person's VNC connection. One that controls keeps the agent's hands off until it closes, however that comes about. */
  async admit({ control }: { control: boolean }): Promise<Duplex> {
    const display = await this.display.get();
    const stream = await display.connect();
    if (!control) return stream;
    this.controls.add(stream);
    this.news.add("person");
    return stream.once("close", async () => {
      // The agent's pictures should not be of whatever size the person's window had.
      if (this.controls.size === 1 && display.isUp) await display.use((vnc) => vnc.resize(USUAL_SIZE)).catch(() => {});
      this.controls.delete(stream);
      this.news.add("person");
    });
  }
}
