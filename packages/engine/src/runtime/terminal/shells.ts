import type { Unsubscribe } from "../../ports/queue.ts";
import type { Sandbox } from "../../ports/sandbox.ts";
import { isProblem, messageOf, type TerminalNews, type TerminalRequest } from "../../protocol/index.ts";
import type { Parts } from "../parts.ts";
import { SILENCE_MS } from "../sealed-line.ts";
import { type ToWorker, viewerLine, workerLine } from "./line.ts";
import type { ShellPlaces } from "./places.ts";
import { Seat } from "./seat.ts";
import { Session } from "./session.ts";

export interface ShellsHost {
  run: { id: string; owner: string };
  places: ShellPlaces;
  /** Gives the sandbox once it is fit for a prompt. */
  prepare(): Promise<Sandbox>;
  onInput(text: string): void;
  /** A shell has printed or ended, so files may have changed. */
  onActivity(): void;
}

/** The shells of one run, and the pages that look at them. */
export class Shells {
  /** When a page was last known to be attached. */
  watchedAt = Date.now();
  private readonly sessions = new Map<string, { session: Session; free(): void }>();
  private readonly seats = new Map<string, Seat>();
  private readonly unsubscribe: Unsubscribe;

  constructor(
    private readonly parts: Parts,
    private readonly host: ShellsHost,
  ) {
    this.unsubscribe = workerLine(parts, host.run.id).listen((message) => message && this.hear(message));
  }

  get count(): number {
    return this.sessions.size;
  }

  /** Prints on every screen. */
  show(text: string): void {
    for (const { session } of this.sessions.values()) void session.show(text);
  }

  announce(news: TerminalNews): void {
    for (const seat of this.seats.values()) seat.tell(news);
  }

  close(reason: string): void {
    this.unsubscribe();
    for (const shell of this.sessions.keys()) this.end(shell, reason);
    for (const seat of this.seats.values()) seat.tell("leaving");
    this.seats.clear();
  }

  private hear(message: ToWorker): void {
    const { viewer } = message;
    if (message.type === "bye") return void this.seats.delete(viewer);
    this.watchedAt = Date.now();
    for (const [id, { heardAt }] of this.seats) if (Date.now() - heardAt > SILENCE_MS) this.seats.delete(id);
    const seat = this.seats.get(viewer);
    if (seat?.ticket !== message.ticket) return void (message.type === "hello" && this.seat(viewer));
    seat.heardAt = Date.now();
    if (message.type === "hello") seat.tell("still_here");
    else if (message.count === ++seat.heard) this.serve(seat, message.request);
    else this.seat(viewer);
  }

  private seat(viewer: string): void {
    const seat = new Seat(viewerLine(this.parts, viewer));
    this.seats.set(viewer, seat);
    const shells = [...this.sessions].map(([shell, { session }]) => ({ shell, number: session.number }));
    seat.tell({ type: "shells", shells });
  }

  private serve(seat: Seat, request: TerminalRequest): void {
    const { shell } = request;
    const session = this.sessions.get(shell)?.session;
    if (!session) return void (request.type === "open" && this.open(seat, shell));
    const { screen } = session;
    const sendScreen = (): void => seat.watch({ type: "screen", shell, size: screen.size, text: screen.picture() });
    switch (request.type) {
      case "open":
        return void seat.tell({ type: "opened", shell, number: session.number });
      case "close":
        return void this.end(shell, null);
      case "drawn":
        return void (seat.noteDrawn(shell, request.characters) && sendScreen());
      case "input":
        this.host.onInput(request.text);
        if (session.type(request.text)) return;
        return void seat.tell({ type: "notice", message: "The shell is not reading its input, so some was dropped." });
      case "watch":
      case "resize":
        if (session.resize(request.size)) {
          for (const each of this.seats.values()) each.draw({ type: "resized", shell, size: request.size });
        }
        if (request.type === "watch") sendScreen();
    }
  }

  private open(seat: Seat, shell: string): void {
    const place = this.host.places.take(this.host.run);
    if ("refusal" in place) return void seat.tell({ type: "ended", shell, reason: place.refusal });
    const number = 1 + Math.max(0, ...[...this.sessions.values()].map(({ session }) => session.number));
    const session = new Session(number, (text) => {
      for (const each of this.seats.values()) each.draw({ type: "output", shell, text });
      this.host.onActivity();
    });
    this.sessions.set(shell, { session, ...place });
    this.announce({ type: "opened", shell, number });
    const isOpen = (): boolean => this.sessions.get(shell)?.session === session;
    this.host
      .prepare()
      .then((sandbox) => session.run(sandbox))
      .then(
        () => isOpen() && this.end(shell, null),
        (error: unknown) => {
          if (!isOpen()) return;
          if (!isProblem(error)) this.parts.logger.fault(error, "A shell");
          this.end(shell, messageOf(error));
        },
      );
  }

  private end(shell: string, reason: string | null): void {
    const open = this.sessions.get(shell);
    this.sessions.delete(shell);
    open?.session.close();
    open?.free();
    this.announce({ type: "ended", shell, reason });
    this.host.onActivity();
  }
}
