import { randomUUID } from "node:crypto";
import { ACKNOWLEDGED_CHARACTERS, type TerminalNews } from "../../protocol/index.ts";
import type { Line } from "../sealed-line.ts";
import type { ToViewer } from "./line.ts";

const MAX_UNDRAWN_CHARACTERS = 16 * ACKNOWLEDGED_CHARACTERS;

type Drawing = Extract<TerminalNews, { type: "screen" | "output" | "resized" }>;

/** The worker's end of a page's line. A page that can't keep up skips output, so it slows nobody and fills no buffer. */
export class Seat {
  readonly ticket = randomUUID();
  heardAt = Date.now();
  heard = 0;
  private sent = 0;
  private readonly watched = new Map<string, { undrawn: number; hasSkipped: boolean }>();

  constructor(private readonly line: Pick<Line<ToViewer>, "send">) {}

  tell(news: ToViewer["news"]): void {
    if (typeof news === "object" && news.type === "ended") this.watched.delete(news.shell);
    void this.line.send({ ticket: this.ticket, count: this.sent++, news });
  }

  watch(screen: Extract<Drawing, { type: "screen" }>): void {
    this.watched.set(screen.shell, { undrawn: 0, hasSkipped: false });
    this.draw(screen);
  }

  draw(drawing: Drawing): void {
    const watch = this.watched.get(drawing.shell);
    if (!watch) return;
    watch.hasSkipped ||= watch.undrawn > MAX_UNDRAWN_CHARACTERS;
    if (watch.hasSkipped) return;
    if ("text" in drawing) watch.undrawn += drawing.text.length;
    this.tell(drawing);
  }

  /** True when the page has caught up after skipping, and needs the whole screen. */
  noteDrawn(shell: string, characters: number): boolean {
    const watch = this.watched.get(shell);
    if (!watch) return false;
    watch.undrawn = Math.max(0, watch.undrawn - characters);
    return watch.hasSkipped && watch.undrawn < 2 * ACKNOWLEDGED_CHARACTERS;
  }
}
