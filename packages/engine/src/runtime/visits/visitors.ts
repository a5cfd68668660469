import { randomUUID } from "node:crypto";
import type { Duplex } from "node:stream";
import { previewOf } from "../../core/preview.ts";
import type { RunState } from "../../core/state.ts";
import { DesktopFault } from "../../desktop/fault.ts";
import { startWebServer } from "../../desktop/web-server.ts";
import type { Unsubscribe } from "../../ports/queue.ts";
import { isProblem, type Live, messageOf, NOTHING_LIVE } from "../../protocol/index.ts";
import { splice } from "../../support/tunnels.ts";
import type { Bench } from "../bench.ts";
import type { Parts } from "../parts.ts";
import type { Resources } from "../resources.ts";
import type { ShellPlaces } from "../terminal/places.ts";
import { CLOSED } from "./dial.ts";
import { type Dial, dialLine, endLine, Link, type Wish } from "./link.ts";

const MOST_LINKS = 128;
/** A browser lets a hidden tab ask only once a minute. */
const UNWATCHED_MS = 3 * 60_000;

export interface VisitorsHost {
  state(): RunState;
  resources: Resources;
  places: ShellPlaces;
  /** Gives the workspace once it is set up. With `hasHands`, what then changes in it may be the person's edit. */
  admit(how: { hasHands: boolean }): Promise<Bench>;
  onInput(): void;
}

/** The worker's end of the visits to one run's servers and desktop. */
export class Visitors {
  private readonly links = new Map<string, Link>();
  private readonly unsubscribe: Unsubscribe;
  private readonly over = new AbortController();
  private place: { free(): void } | null = null;
  private staying = 0;
  private watchedAt = 0;
  private serverStart: Promise<unknown> | null = null;

  constructor(
    private readonly parts: Parts,
    private readonly host: VisitorsHost,
  ) {
    this.unsubscribe = dialLine(parts, host.state().id).listen((dial) => dial && this.pickUp(dial));
  }

  get isPresent(): boolean {
    return this.staying > 0 || Date.now() - this.watchedAt < UNWATCHED_MS;
  }

  close(): void {
    this.over.abort();
    this.unsubscribe();
    this.place?.free();
    for (const { stream } of this.links.values()) stream.destroy();
  }

  private pickUp({ caller, wish }: Dial): void {
    if (this.links.has(caller)) return;
    const ticket = randomUUID();
    let isListening = false;
    const link = new Link(ticket, endLine(this.parts, caller), () => {
      this.links.delete(caller);
      unsubscribe();
    });
    const unsubscribe = endLine(this.parts, ticket).listen((message) => {
      if (message) link.hear(message);
      else if (isListening) link.stream.destroy();
      else void this.answer(link, wish);
      isListening = true;
    });
    this.links.set(caller, link);
  }

  private async answer(link: Link, wish: Wish): Promise<void> {
    link.say({ step: "here" });
    try {
      if (wish.kind === "look") {
        if (wish.isWatching && this.watchedAt > 0) this.watchedAt = Date.now();
        return link.say({ step: "answer", live: await this.live() });
      }
      this.stay(link, wish);
      const stream = await this.grant(wish);
      this.watchedAt = Date.now();
      link.say({ step: "answer", live: stream ? NOTHING_LIVE : await this.live() });
      if (stream) splice(stream, link.stream);
      if (wish.kind === "screen" && wish.control) link.stream.on("data", this.host.onInput);
    } catch (error) {
      const isExpected = isProblem(error) || error instanceof DesktopFault || this.over.signal.aborted;
      if (!isExpected) this.parts.logger.fault(error, "A visit to a sandbox");
      link.say({ step: "refusal", message: messageOf(error) });
    }
  }

  private stay({ stream }: Link, { kind }: Wish): void {
    const { resources, places, state } = this.host;
    if (stream.destroyed || (kind !== "start" && !resources.hasBench())) throw new DesktopFault(CLOSED);
    if (this.staying >= MOST_LINKS)
      throw new DesktopFault(`A task may have ${MOST_LINKS} connections open. Close some of its pages.`);
    const place = this.place ?? places.take(state());
    if ("refusal" in place) throw new DesktopFault(`A preview or a desktop takes a shell's place. ${place.refusal}`);
    this.place = place;
    this.staying++;
    stream.once("close", () => this.staying--);
  }

  private async grant(wish: Exclude<Wish, { kind: "look" }>): Promise<Duplex | null> {
    if (wish.kind === "start")
      return (wish.what === "preview" ? this.startServer() : this.startDesktop()).then(() => null);
    const { desktop } = await this.host.admit({ hasHands: wish.kind === "screen" && wish.control });
    if (wish.kind === "screen" && !desktop.isStarted) throw new DesktopFault("The desktop has not been started.");
    if (wish.kind === "screen") return desktop.admit(wish);
    const stream = await desktop.sandbox.connect({ port: wish.port });
    if (!stream) throw new DesktopFault(`Nothing listens on port ${wish.port} in the sandbox.`);
    return stream;
  }

  private async startDesktop(): Promise<void> {
    const { prepared } = this.host.state();
    const spec = { image: prepared?.settings.image ?? null, signal: this.over.signal };
    const obstacle = prepared && (await this.parts.sandboxes.desktopObstacle(prepared.sandbox, spec));
    if (obstacle) throw new DesktopFault(obstacle);
    await (await this.host.admit({ hasHands: false })).desktop.display.get();
  }

  private startServer(): Promise<unknown> {
    const start = async (): Promise<void> => {
      const { command, port } = previewOf(this.host.state());
      if (!command)
        throw new DesktopFault(
          "Nothing says how the server starts. Start it in a shell, or add `preview.command` to .proofloop/config.yaml.",
        );
      const { sandbox } = (await this.host.admit({ hasHands: false })).workspace;
      const isServing = (await sandbox.ports()).some((each) => each === (port ?? each));
      if (!isServing) await startWebServer(sandbox, { command, port, signal: this.over.signal });
    };
    this.serverStart ??= start().finally(() => {
      this.serverStart = null;
    });
    return this.serverStart;
  }

  private async live(): Promise<Live> {
    const { resources, state } = this.host;
    if (!resources.hasBench()) return NOTHING_LIVE;
    const { workspace, desktop } = await resources.benchAsItIs(state());
    return { ports: await workspace.sandbox.ports(), hasDesktop: desktop.isStarted };
  }
}
